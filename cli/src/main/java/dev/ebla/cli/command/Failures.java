package dev.ebla.cli.command;

import com.google.common.base.Throwables;
import dev.ebla.cli.text.Escapes;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IExecutionExceptionHandler;
import picocli.CommandLine.IParameterExceptionHandler;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns a failure into one line on standard error and an exit status. */
public final class Failures implements IParameterExceptionHandler, IExecutionExceptionHandler {
  /** What a shell reports for a program that SIGPIPE ended. */
  private static final int READER_LEFT = 141;

  private final Invocation invocation;

  public Failures(Invocation invocation) {
    this.invocation = invocation;
  }

  @Override
  public int handleParseException(ParameterException failure, String[] arguments) {
    CommandLine command = failure.getCommandLine();
    if (arguments.length == 0) {
      command.usage(command.getErr());
      return ExitCode.USAGE;
    }
    String remedy = "see '" + command.getCommandSpec().qualifiedName() + " --help'";
    if (failure instanceof UnmatchedArgumentException unknown
        && !unknown.getSuggestions().isEmpty()) {
      remedy = "try '" + unknown.getSuggestions().get(0) + "', or " + remedy;
    }
    invocation.console.note("ebla: " + failure.getMessage() + "; " + remedy);
    return ExitCode.USAGE;
  }

  @Override
  public int handleExecutionException(Exception failure, CommandLine command, ParseResult parsed) {
    if (Throwables.getRootCause(failure) instanceof IOException io
        && "Broken pipe".equals(io.getMessage())) {
      return READER_LEFT;
    }
    report(failure);
    return ExitCode.SOFTWARE;
  }

  void report(Throwable failure) {
    Console console = invocation.console;
    console.note("ebla: " + describe(failure));
    if (invocation.verbose) {
      console.err().print(Escapes.multiline(Throwables.getStackTraceAsString(failure)));
      console.err().flush();
    }
    LoggerFactory.getLogger(Failures.class).warn("The command failed", failure);
  }

  /** Engines wrap a task's failure many times. The outermost cause that is for users wins. */
  private static String describe(Throwable failure) {
    List<Throwable> causes = Throwables.getCausalChain(failure);
    for (Throwable cause : causes) {
      if (cause instanceof OutOfMemoryError) {
        return "out of memory; give Java more, as in EBLA_JAVA_OPTS=-Xmx8g";
      }
      if (cause instanceof NoSuchFileException missing) {
        return missing.getFile() + " does not exist; check the path";
      }
      if (cause instanceof AccessDeniedException denied) {
        return "no permission to use " + denied.getFile() + "; check its owner and mode";
      }
      if (cause.getMessage() != null && isForUsers(cause)) {
        return cause.getMessage();
      }
    }
    String root = Throwables.getRootCause(failure).toString();
    return root.lines().findFirst().orElse(root) + "; --verbose shows where it happened";
  }

  private static boolean isForUsers(Throwable failure) {
    boolean onlyWraps = String.valueOf(failure.getCause()).equals(failure.getMessage());
    return !onlyWraps
        && (failure.getClass().getName().startsWith("dev.ebla.")
            || failure instanceof IllegalArgumentException
            || failure instanceof IOException);
  }
}
