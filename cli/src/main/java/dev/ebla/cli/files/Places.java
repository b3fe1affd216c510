package dev.ebla.cli.files;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.Console;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.Path;

/**
 * Paths as they are typed: one with no scheme is local, wherever Hadoop's default file system is.
 */
final class Places {
  private static final Pattern SCHEME = Pattern.compile("\\p{Alpha}[\\w+.-]+:/.*", Pattern.DOTALL);

  private Places() {}

  static Path of(String typed, Console console) {
    if (typed.isEmpty()) {
      throw new CommandException("a path is empty; name a file or a folder");
    }
    return SCHEME.matcher(typed).matches()
        ? new Path(typed)
        : new Path("file", null, console.workingFolder().resolve(typed).toString());
  }
}
