/** The data model: rows of versioned cells, and the mutations and queries over them. */
@NullMarked
package dev.ebla.model;

import org.jspecify.annotations.NullMarked;
