package dev.ebla.clicks.summary;

import java.io.IOException;

/** Carries out a plan on some engine, and commits all of its rows or none. */
@FunctionalInterface
public interface SummaryJob {
  void run(Plan plan) throws IOException;
}
