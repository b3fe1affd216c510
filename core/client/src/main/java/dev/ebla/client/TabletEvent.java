package dev.ebla.client;

import dev.ebla.model.RowRange;
import java.time.Instant;

/**
 * A line of a tablet's event log.
 *
 * @param tablet the range that the tablet has now
 * @param kind such as "opened", "recovered", "split" or "compacted"; docs/cluster.md lists them
 */
public record TabletEvent(RowRange tablet, Instant time, String kind, String detail) {}
