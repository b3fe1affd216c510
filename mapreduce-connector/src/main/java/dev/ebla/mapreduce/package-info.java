/** Ebla tables as the input and output of MapReduce jobs. */
@NullMarked
package dev.ebla.mapreduce;

import org.jspecify.annotations.NullMarked;
