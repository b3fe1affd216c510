package dev.ebla.clicks.log;

/** Why a line is not a log record. It has no stack trace, since a bad file causes millions. */
final class UnreadableLineException extends Exception {
  private static final long serialVersionUID = 1;

  UnreadableLineException(String reason) {
    super(reason, null, false, false);
  }
}
