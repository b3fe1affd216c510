/** Tablet location, streams and retries. Shared with the servers, and not part of the API. */
@NullMarked
package dev.ebla.client.internal;

import org.jspecify.annotations.NullMarked;
