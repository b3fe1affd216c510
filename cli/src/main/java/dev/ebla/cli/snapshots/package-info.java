/** The commands on snapshots, and on the changes between them. */
@NullMarked
package dev.ebla.cli.snapshots;

import org.jspecify.annotations.NullMarked;
