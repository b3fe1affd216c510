package dev.ebla.cli.clicks;

/** What runs the summary job. */
enum Engine {
  SPARK,
  MAPREDUCE
}
