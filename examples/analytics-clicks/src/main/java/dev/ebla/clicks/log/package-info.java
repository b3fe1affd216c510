/** Reads web servers' access logs. */
@NullMarked
package dev.ebla.clicks.log;

import org.jspecify.annotations.NullMarked;
