/** Reads Avro's container files. */
@NullMarked
package dev.ebla.bulkload.avro;

import org.jspecify.annotations.NullMarked;
