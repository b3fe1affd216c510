package dev.ebla.bulkload.input;

import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;

/** Some consecutive records of one file, which a task can read without the rest. */
public interface Portion extends Serializable {
  InputFile file();

  /** How much of the file it takes. */
  long bytes();

  /** What its records' places count: "line" or "record". */
  default String unit() {
    return "record";
  }

  /** Whether only a survey can tell which columns it has. */
  default boolean hidesColumns() {
    return false;
  }

  /**
   * Counts the records, and looks at the values of text.
   *
   * @param typed the folded names of columns whose values need no looking at
   * @param strict whether a malformed record is an error, rather than passed over
   */
  Survey survey(Configuration conf, Set<String> typed, boolean strict, Meter meter)
      throws IOException;

  /** Reads the columns with these fields' names, and passes over the others. */
  RecordSource open(Configuration conf, List<Field> fields) throws IOException;

  default BadInputException failure(long place, String problem) {
    return new BadInputException("%s, %s %d: %s".formatted(file(), unit(), place, problem));
  }
}
