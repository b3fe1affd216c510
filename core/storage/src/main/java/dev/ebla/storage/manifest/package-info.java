/** The files that list a snapshot's tablets and slices. */
@NullMarked
package dev.ebla.storage.manifest;

import org.jspecify.annotations.NullMarked;
