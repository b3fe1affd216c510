package dev.ebla.client;

import java.time.Instant;

/**
 * A load into a table.
 *
 * @param id empty if the load was given none
 * @param committed false while an attempt is staging its files, or after it was abandoned
 * @param time when it committed, or else when the attempt began
 */
public record LoadInfo(String id, boolean committed, Instant time) {}
