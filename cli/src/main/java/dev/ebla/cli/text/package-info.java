/** Keys and values as users type and read them. */
@NullMarked
package dev.ebla.cli.text;

import org.jspecify.annotations.NullMarked;
