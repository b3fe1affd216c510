package dev.ebla.bulkload.engine;

import dev.ebla.bulkload.input.Meter;

/** Turns the running totals of a cluster's job into the steps that a meter takes. */
final class Totals {
  private final Meter meter;
  private long bytes;
  private long records;

  Totals(Meter meter) {
    this.meter = meter;
  }

  void reach(long newBytes, long newRecords) {
    meter.add(newBytes - bytes, newRecords - records);
    bytes = newBytes;
    records = newRecords;
  }
}
