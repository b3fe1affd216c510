package dev.ebla.bulkload.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import dev.ebla.storage.FileSystems;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/**
 * One file to load.
 *
 * @param folders the columns that folders such as {@code day=2025-01-31} give it; "" for a null
 */
public record InputFile(Path path, long length, Map<String, String> folders)
    implements Serializable {
  private static final int MAGIC_BYTES = 4;

  public FSDataInputStream open(Configuration conf) throws IOException {
    return fileSystem(conf).open(path);
  }

  public FileSystem fileSystem(Configuration conf) throws IOException {
    return FileSystems.shared(path.toUri(), conf);
  }

  public Packing packing() {
    return Packing.of(path.getName());
  }

  /** By its extension, or else by its first bytes. */
  public Format format(Configuration conf) throws IOException {
    Optional<Format> named = Format.ofName(path.getName());
    if (named.isPresent()) {
      return named.get();
    }
    try (InputStream in = open(conf)) {
      return Format.ofFirstBytes(new String(in.readNBytes(MAGIC_BYTES), UTF_8))
          .orElseThrow(() ->
              failure(
                  "its name does not tell its format; pass --input-format csv, tsv or jsonl, or leave it out"));
    }
  }

  public BadInputException failure(String problem) {
    return new BadInputException(this + ": " + problem);
  }

  /** Names this file in a failure of the library that reads it. */
  public RuntimeException unreadable(Exception cause) {
    if (cause instanceof BadInputException || cause instanceof CancellationException) {
      return (RuntimeException) cause;
    }
    Throwable root = Throwables.getRootCause(cause);
    String problem = root instanceof EOFException ? "it is cut short" : root.getMessage();
    return new BadInputException(
        this + " cannot be read: " + requireNonNullElse(problem, root.toString()), cause);
  }

  @Override
  public String toString() {
    return show(path);
  }

  /** A local path without its scheme. */
  public static String show(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : path.toString();
  }
}
