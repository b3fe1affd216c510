package dev.ebla.bulkload.value;

import com.google.common.base.Ascii;

/** A value that its column cannot hold. A load may meet millions, so it has no stack trace. */
public final class BadValueException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final int SHOWN_CHARS = 60;

  public BadValueException(String message) {
    super(message, null, false, false);
  }

  /** A user's text, short enough for a message. */
  public static String quote(CharSequence text) {
    return "'" + Ascii.truncate(text, SHOWN_CHARS, "...") + "'";
  }
}
