package dev.ebla.benchmarks.report;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.ebla.benchmarks.trial.Contender;
import dev.ebla.benchmarks.trial.Measurement;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/** A table for each section: a line for each system, a column for each metric, then the ratios. */
public final class Report {
  private static final MathContext THREE_DIGITS = new MathContext(3);

  private final List<Measurement> section;
  private final List<String> headings;
  private final List<String> lines = new ArrayList<>();

  private Report(List<Measurement> section) {
    this.section = section;
    this.headings = section.stream().map(Report::heading).distinct().toList();
  }

  public static String markdown(List<Measurement> measurements) {
    return groups(measurements, Measurement::section).entrySet().stream()
        .map(section -> "## " + section.getKey() + "\n\n" + new Report(section.getValue()).table())
        .collect(joining("\n"));
  }

  private String table() {
    addLine("", headings);
    addLine("---", Collections.nCopies(headings.size(), "---:"));
    groups(section, Report::label).forEach((label, line) -> addLine(label, line, Report::figure));
    addRatios(
        ": cost, with Parquet as 1",
        contender -> contender == Contender.PARQUET,
        (ebla, parquet) -> ratio(ebla, parquet));
    addRatios(
        ": times as good as the better peer",
        Contender::isPeer,
        (ebla, peer) -> ratio(peer, ebla) + " (" + peer.contender().title() + ")");
    return String.join("", lines);
  }

  /** Compares each of Ebla's lines with the best rival in each column, if a rival ran. */
  private void addRatios(
      String suffix,
      Predicate<Contender> isRival,
      BiFunction<Measurement, Measurement, String> compare) {
    List<Measurement> rivals = section.stream().filter(m -> isRival.test(m.contender())).toList();
    if (rivals.isEmpty()) {
      return;
    }
    Function<Measurement, String> cell =
        ebla -> best(rivals, heading(ebla)).map(rival -> compare.apply(ebla, rival)).orElse("");
    groups(section.stream().filter(m -> m.contender() == Contender.EBLA).toList(), Report::label)
        .forEach((label, line) -> addLine("**" + label + suffix + "**", line, cell));
  }

  private void addLine(String label, List<Measurement> line, Function<Measurement, String> cell) {
    addLine(label, headings.stream().map(h -> best(line, h).map(cell).orElse("")).toList());
  }

  private void addLine(String label, List<String> cells) {
    lines.add("| " + label + " | " + String.join(" | ", cells) + " |\n");
  }

  private static Optional<Measurement> best(List<Measurement> among, String heading) {
    return among.stream()
        .filter(m -> heading(m).equals(heading))
        .min(Comparator.comparingDouble(Measurement::cost));
  }

  private static Map<String, List<Measurement>> groups(
      List<Measurement> measurements, Function<Measurement, String> key) {
    return measurements.stream().collect(groupingBy(key, LinkedHashMap::new, toList()));
  }

  private static String heading(Measurement m) {
    return m.metric() + ", " + m.unit().symbol();
  }

  private static String label(Measurement m) {
    return m.contender().title() + (m.variant().isEmpty() ? "" : ", " + m.variant());
  }

  private static String figure(Measurement m) {
    List<Double> samples = m.samples();
    if (samples.size() == 1) {
      return number(m.median());
    }
    return "%s (%s-%s, n=%s)"
        .formatted(
            number(m.median()),
            number(Collections.min(samples)),
            number(Collections.max(samples)),
            samples.size());
  }

  private static String ratio(Measurement over, Measurement under) {
    return String.format(Locale.ROOT, "%.2f", over.cost() / under.cost());
  }

  private static String number(double value) {
    return BigDecimal.valueOf(value).round(THREE_DIGITS).toPlainString();
  }
}
