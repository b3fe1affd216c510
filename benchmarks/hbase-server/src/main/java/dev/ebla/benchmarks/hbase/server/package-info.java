/** HBase's servers. */
@NullMarked
package dev.ebla.benchmarks.hbase.server;

import org.jspecify.annotations.NullMarked;
