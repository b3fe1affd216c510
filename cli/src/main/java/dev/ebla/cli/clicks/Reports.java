package dev.ebla.cli.clicks;

import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.summary.Summarizer;
import java.util.Locale;

/** The line with which each step of the pipeline ends. */
final class Reports {
  private Reports() {}

  static String generated(IngestResult result) {
    return "Generated %s in %s."
        .formatted(count(result.added(), "hit"), count(result.sessions(), "session"));
  }

  static String ingested(IngestResult result) {
    StringBuilder line = new StringBuilder("Ingested " + count(result.added(), "hit"));
    line.append(" into ").append(count(result.sessions(), "session"));
    if (result.repeated() > 0) {
      line.append("; skipped ").append(count(result.repeated(), "hit")).append(" ingested before");
    }
    if (result.unreadable() > 0) {
      line.append("; skipped ").append(count(result.unreadable(), "unreadable line"));
    }
    return line + ".";
  }

  static String summarized(Summarizer.Result result) {
    if (result.full()) {
      return "Summarized every day.";
    }
    return result.daysTouched() == 0
        ? "No clicks have changed."
        : "Summarized the " + count(result.daysTouched(), "site day") + " that changed.";
  }

  static String count(long number, String thing) {
    return String.format(Locale.ROOT, "%,d %s%s", number, thing, number == 1 ? "" : "s");
  }
}
