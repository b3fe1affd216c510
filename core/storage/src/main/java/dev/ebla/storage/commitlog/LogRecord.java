package dev.ebla.storage.commitlog;

import dev.ebla.storage.entry.RowEdit;

/**
 * One row's edit in the log.
 *
 * @param sequence counts from 1, with no gaps, in each server's log
 * @param clockMicros the server's clock, which the tablet's next server must not fall behind
 */
public record LogRecord(long sequence, long tableId, long clockMicros, RowEdit edit) {}
