/** Web analytics on Ebla: access logs become sessions, and sessions become daily summaries. */
@NullMarked
package dev.ebla.clicks;

import org.jspecify.annotations.NullMarked;
