package dev.ebla.clicks;

/** A refusal or failure whose message is one line that names the cause and the remedy. */
public final class ClicksException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public ClicksException(String message) {
    super(message);
  }

  public ClicksException(String message, Throwable cause) {
    super(message, cause);
  }
}
