package dev.ebla.engines;

import dev.ebla.engines.jobs.OwnLibraries;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** The jars that a user would have: an engine's, one of Ebla's, and the job's own. */
final class Jars {
  static final Path MAPREDUCE = built("runtime-jars/mapreduce/target/ebla-mapreduce-runtime.jar");
  static final Path SPARK = built("runtime-jars/spark/target/ebla-spark-runtime.jar");
  static final Path STOCK_HADOOP = built("minicluster-tests/stock-hadoop/target/jars");
  static final Path STOCK_SPARK = built("minicluster-tests/stock-spark/target/jars");
  static final List<Path> OWN_LIBRARIES =
      Stream.of(OwnLibraries.GUAVA, OwnLibraries.PROTOBUF)
          .map(name -> Path.of("target/job-libraries", name).toAbsolutePath())
          .toList();

  private Jars() {}

  /** The classes of the package {@code jobs}, with libraries under lib/ as Hadoop wants them. */
  static Path job(Path folder, List<Path> libraries) throws IOException {
    Path jar = folder.resolve("job.jar");
    String place = OwnLibraries.class.getPackageName().replace('.', '/');
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar), new Manifest());
        Stream<Path> classes = Files.list(Path.of("target/test-classes", place))) {
      for (Path file : classes.toList()) {
        out.putNextEntry(new JarEntry(place + "/" + file.getFileName()));
        Files.copy(file, out);
      }
      for (Path library : libraries) {
        out.putNextEntry(new JarEntry("lib/" + library.getFileName()));
        Files.copy(library, out);
      }
    }
    return jar;
  }

  private static Path built(String path) {
    return Path.of("../..", path).toAbsolutePath().normalize();
  }
}
