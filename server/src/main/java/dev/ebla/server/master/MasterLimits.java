package dev.ebla.server.master;

import java.time.Duration;

/**
 * A master's times and sizes. docs/cluster.md describes the settings behind them.
 *
 * @param longestSilence after which a server that keeps its session is given up
 */
public record MasterLimits(
    Duration lease,
    Duration undoRetention,
    Duration collectorInterval,
    long splitBytes,
    Duration balancerInterval,
    Duration longestSilence) {}
