/** A tablet server's services, and the upkeep of all its tablets. */
@NullMarked
package dev.ebla.server.serving;

import org.jspecify.annotations.NullMarked;
