/** A tablet server's commit log: group commit, fencing and replay. */
@NullMarked
package dev.ebla.storage.commitlog;

import org.jspecify.annotations.NullMarked;
