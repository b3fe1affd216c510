/** The byte encodings that storage and the wire share. Not public API. */
@NullMarked
package dev.ebla.model.codec;

import org.jspecify.annotations.NullMarked;
