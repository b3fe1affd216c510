/** Files: SSTables, the commit log and manifests, and the merged view over them. No RPC. */
@NullMarked
package dev.ebla.storage;

import org.jspecify.annotations.NullMarked;
