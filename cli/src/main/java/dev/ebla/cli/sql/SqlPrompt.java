package dev.ebla.cli.sql;

import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.Parser;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Reads statements from a terminal. Ctrl-C cancels one, and a failure does not end the session. */
final class SqlPrompt {
  private static final Pattern EXIT = Pattern.compile("(?i)\\s*(exit|quit)\\s*;?\\s*");

  private final SqlRunner runner;
  private final Consumer<Exception> failures;

  /** SQL's quotes and backslashes are Spark's to judge, so the line editor knows of none. */
  private final Parser words = new DefaultParser().escapeChars(null).quoteChars(new char[0]);

  SqlPrompt(SqlRunner runner, Consumer<Exception> failures) {
    this.runner = runner;
    this.failures = failures;
  }

  void run() throws IOException {
    try (Terminal terminal =
        TerminalBuilder.builder()
            .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
            .dumb(true)
            .build()) {
      terminal.handle(Terminal.Signal.INT, signal -> runner.cancel());
      LineReader reader =
          LineReaderBuilder.builder()
              .terminal(terminal)
              .parser(this::parse)
              .variable(LineReader.SECONDARY_PROMPT_PATTERN, "    > ")
              .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
              .option(LineReader.Option.INSERT_TAB, true)
              .build();
      terminal.writer().println("End each statement with ';'. Leave with 'exit' or Ctrl-D.");
      for (String text = read(reader); !EXIT.matcher(text).matches(); text = read(reader)) {
        try {
          runner.run(List.of(text));
        } catch (Exception e) {
          failures.accept(e);
        }
      }
    }
  }

  private static String read(LineReader reader) {
    try {
      return reader.readLine("ebla> ");
    } catch (UserInterruptException e) {
      return "";
    } catch (EndOfFileException e) {
      return "exit";
    }
  }

  private ParsedLine parse(String text, int cursor, Parser.ParseContext context) {
    if (context == Parser.ParseContext.ACCEPT_LINE
        && !EXIT.matcher(text).matches()
        && !runner.isComplete(text)) {
      throw new EOFError(-1, -1, "the statement goes on");
    }
    return words.parse(text, cursor, context);
  }
}
