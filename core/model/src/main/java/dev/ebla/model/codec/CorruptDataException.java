package dev.ebla.model.codec;

/** Bytes that do not follow the format they claim. */
public final class CorruptDataException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CorruptDataException(String message) {
    super(message);
  }

  public CorruptDataException(String message, Throwable cause) {
    super(message, cause);
  }
}
