/**
 * What the tasks of a load do, on whichever engine: check records, sort them, and stage SSTables.
 */
@NullMarked
package dev.ebla.bulkload.stage;

import org.jspecify.annotations.NullMarked;
