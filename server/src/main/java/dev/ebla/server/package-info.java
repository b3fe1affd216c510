/** The processes of a cluster: the master and the tablet server, and their settings. */
@NullMarked
package dev.ebla.server;

import org.jspecify.annotations.NullMarked;
