/** What every command shares: its options, its cluster, its console and its errors. */
@NullMarked
package dev.ebla.cli.command;

import org.jspecify.annotations.NullMarked;
