/** What the master and the tablet server both stand on. */
@NullMarked
package dev.ebla.server.node;

import org.jspecify.annotations.NullMarked;
