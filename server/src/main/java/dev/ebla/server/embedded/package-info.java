/** A whole cluster in one process, on a directory that it locks. */
@NullMarked
package dev.ebla.server.embedded;

import org.jspecify.annotations.NullMarked;
