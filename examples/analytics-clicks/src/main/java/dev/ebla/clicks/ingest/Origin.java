package dev.ebla.clicks.ingest;

/** Where the clicks in raw_clicks came from. The names are stored. */
enum Origin {
  /** Some were ingested, or it is not known. These are never replaced. */
  USER,
  /** Logs that the demo was shown. An ingest adds to them. */
  DEMO_LOGS,
  /** Generated on request. An ingest adds to them. */
  GENERATED,
  /** Generated for the demo. Nobody asked for them, so the first ingest removes them. */
  DEMO_GENERATED
}
