package dev.ebla.clicks.summary;

import java.util.Locale;

/** A number in click_summary. What describes a session counts on the day that it starts. */
public enum Measure {
  SESSIONS,
  VISITORS,
  HITS,
  BYTES,
  PAGE_VIEWS,
  /** Sessions with at most one page view. */
  BOUNCES,
  /** The sum over sessions, each from its first hit to its last. */
  SESSION_SECONDS,
  BOT_SESSIONS,
  STATUS_2XX,
  STATUS_3XX,
  STATUS_4XX,
  STATUS_5XX,
  STATUS_OTHER;

  public String column() {
    return name().toLowerCase(Locale.ROOT);
  }

  static Measure ofStatus(int status) {
    return switch (status / 100) {
      case 2 -> STATUS_2XX;
      case 3 -> STATUS_3XX;
      case 4 -> STATUS_4XX;
      case 5 -> STATUS_5XX;
      default -> STATUS_OTHER;
    };
  }
}
