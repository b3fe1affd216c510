/** Where a load's tasks run: in this process, on Spark, or as MapReduce jobs. */
@NullMarked
package dev.ebla.bulkload.engine;

import org.jspecify.annotations.NullMarked;
