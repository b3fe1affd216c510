package dev.ebla.benchmarks.runner;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.ebla.benchmarks.input.Input;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Where generated inputs are kept between runs. */
final class InputCache {
  private InputCache() {}

  /** The name holds a hash of the generators' source, so a changed input is generated anew. */
  static Path folder(Path home, Input input, int rows) throws IOException {
    Hasher hash = Hashing.murmur3_32_fixed().newHasher();
    Path source = home.resolve("harness/src/main/java/dev/ebla/benchmarks/input");
    try (Stream<Path> files = Files.list(source)) {
      for (Path file : files.sorted().toList()) {
        hash.putBytes(Files.readAllBytes(file));
      }
    }
    return home.resolve("target/inputs").resolve(input.name() + "-" + rows + "-" + hash.hash());
  }
}
