/** HBase under the workloads. */
@NullMarked
package dev.ebla.benchmarks.hbase;

import org.jspecify.annotations.NullMarked;
