/** Loads users' files into tables, and exports tables as files. */
@NullMarked
package dev.ebla.bulkload;

import org.jspecify.annotations.NullMarked;
