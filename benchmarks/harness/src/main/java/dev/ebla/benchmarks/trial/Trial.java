package dev.ebla.benchmarks.trial;

import static java.nio.file.StandardOpenOption.APPEND;

import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The work of one client JVM.
 *
 * @param hdfs the file system's URI
 * @param root the URI of the folder in which the contender keeps its data
 * @param address what the contender's server announced; empty if it has none
 * @param results the local file that collects the run's measurements, as JSON Lines
 */
public record Trial(
    Task task,
    Contender contender,
    Effort effort,
    String hdfs,
    String root,
    String address,
    Path results) {
  private static final ObjectMapper JSON = new ObjectMapper();

  public enum Task {
    SESSIONS,
    WIDE,
    WIDE_BY_ROWS,
    LOADS,
    LOCAL_LOADS,
    EXPORT,
    COLD_GETS,
    SERVING,
    CODECS
  }

  /** The body of a client JVM. */
  public interface Client {
    void run(Trial trial) throws Exception;
  }

  /** Runs the trial that {@link #toArgument} gave, and ends the JVM whatever threads remain. */
  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is this JVM's log.
  public static void runAndExit(String argument, Client client) {
    int status = 1;
    try {
      client.run(JSON.readValue(argument, Trial.class));
      status = 0;
    } catch (Exception | Error e) {
      e.printStackTrace();
    }
    System.exit(status);
  }

  public static List<Measurement> readResults(Path results) throws IOException {
    try (MappingIterator<Measurement> lines =
        JSON.readerFor(Measurement.class).readValues(results.toFile())) {
      return lines.readAll();
    }
  }

  public String toArgument() throws IOException {
    return JSON.writeValueAsString(this);
  }

  public void report(
      String section, String variant, String metric, Measurement.Unit unit, List<Double> samples)
      throws IOException {
    Measurement measurement = new Measurement(section, contender, variant, metric, unit, samples);
    Files.writeString(results, JSON.writeValueAsString(measurement) + "\n", APPEND);
  }
}
