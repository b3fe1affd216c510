/** The commands that run servers. */
@NullMarked
package dev.ebla.cli.servers;

import org.jspecify.annotations.NullMarked;
