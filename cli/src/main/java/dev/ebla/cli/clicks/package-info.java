/** The demo, and the commands of the web analytics pipeline. */
@NullMarked
package dev.ebla.cli.clicks;

import org.jspecify.annotations.NullMarked;
