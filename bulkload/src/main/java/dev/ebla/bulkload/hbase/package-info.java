/** Reads what HBase's Export job writes, without any of HBase's classes. */
@NullMarked
package dev.ebla.bulkload.hbase;

import org.jspecify.annotations.NullMarked;
