package dev.ebla.clicks.ingest;

import java.io.Serializable;

/** The seconds from {@code first} to {@code last}, both included. */
record Span(long first, long last) implements Serializable {
  Span union(Span other) {
    return new Span(Math.min(first, other.first), Math.max(last, other.last));
  }
}
