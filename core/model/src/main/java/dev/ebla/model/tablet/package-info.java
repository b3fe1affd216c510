/** What a tablet is made of, as servers and jobs describe it to each other. Not public API. */
@NullMarked
package dev.ebla.model.tablet;

import org.jspecify.annotations.NullMarked;
