/** A job's snapshot, its splits, and reading them straight from the file system. */
@NullMarked
package dev.ebla.batch.read;

import org.jspecify.annotations.NullMarked;
