/** Tables, families, locality groups, garbage-collection rules and typed columns. */
@NullMarked
package dev.ebla.model.schema;

import org.jspecify.annotations.NullMarked;
