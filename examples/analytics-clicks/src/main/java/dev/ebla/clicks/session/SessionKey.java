package dev.ebla.clicks.session;

import java.io.Serializable;

/**
 * The row key of a session.
 *
 * @param start the time of the first click, in seconds since 1970
 * @param visitor see {@link Visitor#id}
 */
public record SessionKey(String site, long start, long visitor) implements Serializable {}
