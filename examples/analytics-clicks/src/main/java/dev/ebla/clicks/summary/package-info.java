/** Builds click_summary from raw_clicks, on Spark or MapReduce. */
@NullMarked
package dev.ebla.clicks.summary;

import org.jspecify.annotations.NullMarked;
