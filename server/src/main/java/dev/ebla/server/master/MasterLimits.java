package dev.ebla.server.master;

import java.time.Duration;

/** A master's times. docs/cluster.md describes the settings behind them. */
public record MasterLimits(Duration lease, Duration undoRetention, Duration collectorInterval) {}
