/** Filters: which of a row's cells a read returns. */
@NullMarked
package dev.ebla.model.filter;

import org.jspecify.annotations.NullMarked;
