package dev.ebla.clicks.log;

import dev.ebla.clicks.session.Hit;
import java.io.IOException;

/** The records of one file, some of which may not be hits. */
interface Records {
  /** Moves to the next record. */
  boolean next() throws IOException;

  Hit hit() throws UnreadableLineException;

  /** The record's line, or its place among the events, from 1. */
  long number();

  /** How the record starts, to help find it. */
  String start(int length);

  /** What a record is called. */
  String noun();

  /** What the file should be. */
  String kind();
}
