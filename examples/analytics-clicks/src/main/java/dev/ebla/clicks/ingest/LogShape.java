package dev.ebla.clicks.ingest;

/**
 * What is remembered of a log, to know it again under another name or after it has grown.
 *
 * @param opening a fingerprint of the first hit
 */
record LogShape(long opening, int hits) {}
