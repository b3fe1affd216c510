/** The master's work: assignment, tables, snapshots, loads and the file collector. */
@NullMarked
package dev.ebla.server.master;

import org.jspecify.annotations.NullMarked;
