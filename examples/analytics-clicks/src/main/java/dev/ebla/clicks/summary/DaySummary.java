package dev.ebla.clicks.summary;

import java.time.LocalDate;

/** A row of click_summary. A session counts on the day it starts, all else on the hit's day. */
public record DaySummary(
    String site, LocalDate day, long sessions, long visitors, long hits, long bytes) {}
