/** Invents seeded, realistic sessions. */
@NullMarked
package dev.ebla.clicks.generate;

import org.jspecify.annotations.NullMarked;
