/** One tablet on its server: reads, writes, flushes, compactions, splits and loads. */
@NullMarked
package dev.ebla.server.tablet;

import org.jspecify.annotations.NullMarked;
