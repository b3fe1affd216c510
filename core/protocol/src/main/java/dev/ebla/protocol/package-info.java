/**
 * The wire format: the packed forms inside the gRPC messages, and the METADATA that clients read.
 */
@NullMarked
package dev.ebla.protocol;

import org.jspecify.annotations.NullMarked;
