/** Rows as Avro records. */
@NullMarked
package dev.ebla.mapreduce.avro;

import org.jspecify.annotations.NullMarked;
