package dev.ebla.model;

/** One version of one column of a row. The timestamp is in microseconds. */
public record Cell(String family, Bytes qualifier, long timestamp, Bytes value) {}
