package dev.ebla.cli.sql;

import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.output.Format;
import dev.ebla.cli.output.RowPrinter;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.AnalysisException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.parser.ParseException;
import org.apache.spark.sql.catalyst.parser.ParserInterface;
import org.apache.spark.sql.catalyst.parser.SqlStatement;
import org.apache.spark.sql.catalyst.parser.SqlStatementSplitResult;
import org.apache.spark.sql.execution.command.SetCommand;
import scala.jdk.javaapi.CollectionConverters;

/** Runs statements in order, up to the first that fails, and prints their rows. */
final class SqlRunner {
  private final SparkSession spark;
  private final ParserInterface parser;
  private final Writer out;
  private final Format format;

  SqlRunner(SparkSession spark, Writer out, Format format) {
    this.spark = spark;
    this.parser = spark.sessionState().sqlParser();
    this.out = out;
    this.format = format;
  }

  /** Whether the text ends where a statement does. */
  boolean isComplete(String text) {
    return parser.splitStatements(text).partialStatement().isBlank();
  }

  /** Fails the statement that is running. Any thread may call it. */
  void cancel() {
    spark.sparkContext().cancelAllJobs();
  }

  void run(List<String> scripts) throws IOException {
    List<String> statements = scripts.stream().flatMap(script -> split(script).stream()).toList();
    checkSyntax(statements);
    boolean printedAny = false;
    for (int i = 0; i < statements.size(); i++) {
      try {
        Dataset<Row> result = spark.sql(statements.get(i));
        // A partition at a time, so that a result need not fit in memory.
        Iterator<Row> rows = result.toLocalIterator();
        boolean wanted = format == Format.TABLE || i == statements.size() - 1;
        if (wanted && result.columns().length > 0) {
          out.write(printedAny ? "\n" : "");
          print(List.of(result.columns()), rows);
          printedAny = true;
        } else {
          rows.forEachRemaining(row -> {});
        }
      } catch (Exception e) {
        if (e instanceof SparkThrowable && !onlyWraps(e)) {
          throw explained(e, i, statements.size());
        }
        throw e;
      }
    }
  }

  private List<String> split(String script) {
    SqlStatementSplitResult split = parser.splitStatements(script);
    List<String> statements = new ArrayList<>();
    for (SqlStatement statement : CollectionConverters.asJava(split.completeStatements())) {
      statements.add(statement.statement());
    }
    if (!split.partialStatement().isBlank()) {
      statements.add(split.partialStatement());
    }
    return statements;
  }

  /** Finds a typing mistake before anything has run. A SET can change how the rest is parsed. */
  private void checkSyntax(List<String> statements) {
    for (int i = 0; i < statements.size(); i++) {
      try {
        if (parser.parsePlan(statements.get(i)) instanceof SetCommand) {
          return;
        }
      } catch (ParseException e) {
        throw explained(e, i, statements.size());
      }
    }
  }

  private void print(List<String> columns, Iterator<Row> rows) throws IOException {
    boolean more = rows.hasNext(); // So that a query that fails at once prints no header.
    try (RowPrinter printer = format.open(out, columns)) {
      for (; more; more = rows.hasNext()) {
        printer.print(SparkValues.ofRow(rows.next()));
      }
    }
  }

  private static boolean onlyWraps(Exception failure) {
    return failure instanceof SparkException && failure.getCause() != null;
  }

  /** Spark's message on one line, without the plan or the quoted statement that follows it. */
  private static CommandException explained(Exception failure, int index, int statements) {
    String message =
        failure instanceof AnalysisException analysis
            ? analysis.getSimpleMessage()
            : String.valueOf(failure.getMessage());
    String where = statements > 1 ? "statement " + (index + 1) + ": " : "";
    return new CommandException(
        where + message.split("\n== ", 2)[0].strip().replace('\n', ' '), failure);
  }
}
