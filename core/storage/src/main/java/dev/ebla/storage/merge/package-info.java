/** The one view of a stack of layers that gets, scans, compactions and jobs all read. */
@NullMarked
package dev.ebla.storage.merge;

import org.jspecify.annotations.NullMarked;
