/** The typed layer through which every tablet's record is read and written. */
@NullMarked
package dev.ebla.server.metadata;

import org.jspecify.annotations.NullMarked;
