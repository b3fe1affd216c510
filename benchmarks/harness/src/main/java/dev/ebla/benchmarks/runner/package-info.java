/** The command: starts HDFS, each store and its client in turn, and stops them. */
@NullMarked
package dev.ebla.benchmarks.runner;

import org.jspecify.annotations.NullMarked;
