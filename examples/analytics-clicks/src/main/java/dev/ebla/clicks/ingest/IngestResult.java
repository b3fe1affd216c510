package dev.ebla.clicks.ingest;

/**
 * What an ingest did.
 *
 * @param added the hits that are new
 * @param repeated the hits that had been ingested before, and were not added again
 * @param unreadable the lines that are not hits
 * @param sessions the sessions that were created or changed
 */
public record IngestResult(long added, long repeated, long unreadable, long sessions) {}
