package dev.ebla.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.cli.command.Console;
import java.io.ByteArrayInputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;

/** Runs the command in this process, in a working folder and with EBLA_CLUSTER if not null. */
public record Shell(Path folder, String cluster) {
  public record Result(int status, String out, String err) {}

  public Result run(String... arguments) {
    return pipe("", arguments);
  }

  public Result pipe(String input, String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Console console =
        new Console(
            new ByteArrayInputStream(input.getBytes(UTF_8)),
            out,
            new PrintWriter(err, true),
            false,
            false,
            folder,
            cluster == null ? Map.of() : Map.of("EBLA_CLUSTER", cluster));
    return new Result(Ebla.run(console, arguments), out.toString(), err.toString());
  }

  /** Standard output of a command that must succeed. */
  public String ok(String... arguments) {
    Result result = run(arguments);
    assertThat(result.status()).as(result.err()).isZero();
    return result.out();
  }

  /** The one line of error from a command that must fail and print no result. */
  public String fails(String... arguments) {
    Result result = run(arguments);
    assertThat(result.status()).as(result.out()).isNotZero();
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).startsWith("ebla: ").hasLineCount(1);
    return result.err().strip();
  }
}
