package dev.ebla.clicks.summary;

import com.google.common.base.Ascii;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import ua_parser.Parser;

/** What a user agent is, by the ua-parser project's rules. */
record Agent(String family, boolean bot) {
  /** The rules are backtracking patterns, and real agents name themselves sooner. */
  private static final int MAX_LENGTH = 512;

  private static final Parser RULES = new Parser();
  private static final LoadingCache<String, Agent> KNOWN =
      CacheBuilder.newBuilder().maximumSize(50_000).build(CacheLoader.from(Agent::parse));

  static Agent of(String userAgent) {
    return KNOWN.getUnchecked(Ascii.truncate(userAgent, MAX_LENGTH, ""));
  }

  private static Agent parse(String userAgent) {
    return new Agent(
        RULES.parseUserAgent(userAgent).family,
        "Spider".equals(RULES.parseDevice(userAgent).family));
  }
}
