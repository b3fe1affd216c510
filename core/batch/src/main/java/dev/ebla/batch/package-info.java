/** Bulk loads from one process, and the options that every engine's loads take. */
@NullMarked
package dev.ebla.batch;

import org.jspecify.annotations.NullMarked;
