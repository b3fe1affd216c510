package dev.ebla.cli.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.cli.output.Progress;
import dev.ebla.cli.text.Escapes;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.Map;
import org.apache.commons.io.output.ProxyOutputStream;

/**
 * What a command knows of the process that runs it.
 *
 * @param out for results; unlike {@code System.out}, it throws when a write fails
 * @param err for progress and errors
 */
public record Console(
    InputStream in,
    Writer out,
    PrintWriter err,
    boolean inIsTerminal,
    boolean errIsTerminal,
    Path workingFolder,
    Map<String, String> environment) {

  /** Java cannot tell which streams are terminals, so the launcher says. */
  public static Console ofProcess() {
    return new Console(
        System.in,
        new BufferedWriter(new OutputStreamWriter(standardOutput(), UTF_8)),
        new PrintWriter(System.err, true, UTF_8),
        Boolean.getBoolean("ebla.stdin.terminal"),
        Boolean.getBoolean("ebla.stderr.terminal"),
        Path.of("").toAbsolutePath(),
        System.getenv());
  }

  /** Prints a result of one line. */
  public void result(String line) throws IOException {
    out.append(line).append('\n').flush();
  }

  /** Prints one line on standard error. It may quote users' data. */
  public void note(String line) {
    err.println(Escapes.oneLine(line));
  }

  /** Starts a progress bar on standard error. The total is -1 if it is not known yet. */
  public Progress progress(String task, long total) {
    return new Progress(task, total, err, errIsTerminal);
  }

  private static OutputStream standardOutput() {
    return new ProxyOutputStream(new FileOutputStream(FileDescriptor.out)) {
      @Override
      protected void handleIOException(IOException e) throws IOException {
        throw new IOException("cannot write to standard output: " + e.getMessage(), e);
      }
    };
  }
}
