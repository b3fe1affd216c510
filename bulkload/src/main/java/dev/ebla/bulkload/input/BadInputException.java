package dev.ebla.bulkload.input;

/** Input that cannot be loaded as it is. The message names the place, the cause and any remedy. */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public BadInputException(String message) {
    super(message);
  }

  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
