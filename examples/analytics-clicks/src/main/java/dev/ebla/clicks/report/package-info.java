/** The summary as one HTML page. */
@NullMarked
package dev.ebla.clicks.report;

import org.jspecify.annotations.NullMarked;
