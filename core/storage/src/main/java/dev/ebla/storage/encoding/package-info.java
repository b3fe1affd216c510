/** The light encodings of a stripe, and the frame that compresses and checksums it. */
@NullMarked
package dev.ebla.storage.encoding;

import org.jspecify.annotations.NullMarked;
