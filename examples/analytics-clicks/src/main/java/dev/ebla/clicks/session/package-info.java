/** Hits, sessions and the raw_clicks table that holds them. */
@NullMarked
package dev.ebla.clicks.session;

import org.jspecify.annotations.NullMarked;
