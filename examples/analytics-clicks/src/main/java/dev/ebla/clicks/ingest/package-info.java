/** Merges logs into the stored sessions, each hit once, in one atomic load. */
@NullMarked
package dev.ebla.clicks.ingest;

import org.jspecify.annotations.NullMarked;
