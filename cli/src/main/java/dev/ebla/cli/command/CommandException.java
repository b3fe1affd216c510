package dev.ebla.cli.command;

/** A failure whose message is for the user: one line that names the cause and the remedy. */
public final class CommandException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public CommandException(String message) {
    super(message);
  }

  public CommandException(String message, Throwable cause) {
    super(message, cause);
  }
}
