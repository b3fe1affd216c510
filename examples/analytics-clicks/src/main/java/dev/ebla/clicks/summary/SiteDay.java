package dev.ebla.clicks.summary;

import java.io.Serializable;
import java.time.LocalDate;

/** The key of a summary. Days are UTC. */
public record SiteDay(String site, LocalDate day) implements Serializable {}
