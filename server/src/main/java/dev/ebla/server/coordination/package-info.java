/** What a cluster keeps in ZooKeeper: locks, tables, leases and the decisions of loads. */
@NullMarked
package dev.ebla.server.coordination;

import org.jspecify.annotations.NullMarked;
