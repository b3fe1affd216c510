/** The Java API: start at {@link dev.ebla.client.EblaClient}. */
@NullMarked
package dev.ebla.client;

import org.jspecify.annotations.NullMarked;
