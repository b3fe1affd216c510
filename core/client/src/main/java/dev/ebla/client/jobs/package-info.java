/** Snapshots and loads, for connectors whose tasks read and write SSTables themselves. */
@NullMarked
package dev.ebla.client.jobs;

import org.jspecify.annotations.NullMarked;
