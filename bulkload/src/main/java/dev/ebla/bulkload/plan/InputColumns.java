package dev.ebla.bulkload.plan;

import com.google.common.base.Ascii;
import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.bulkload.value.Conversion;
import dev.ebla.bulkload.value.Guess;
import dev.ebla.bulkload.value.Guesser;
import dev.ebla.model.schema.ColumnType;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The columns of all files together, matched by name in any case. */
final class InputColumns {
  /** What the files say about one column. */
  static final class Found {
    final String name;
    final InputFile firstFile;
    final Guess guess = new Guess();
    private final Map<ColumnType, InputFile> declared = new LinkedHashMap<>();

    private Found(String name, InputFile firstFile) {
      this.name = name;
      this.firstFile = firstFile;
    }

    boolean isDeclared(ColumnType type) {
      return declared.containsKey(type);
    }

    /** The narrowest type that holds the column in every file. */
    ColumnType type() {
      if (declared.isEmpty()) {
        return guess.type(name);
      }
      ColumnType type = guess.hasNoValue() ? declared.keySet().iterator().next() : guess.type(name);
      for (Map.Entry<ColumnType, InputFile> other : declared.entrySet()) {
        ColumnType wider = Conversion.wider(type, other.getKey());
        if (wider == null) {
          throw other
              .getValue()
              .failure(
                  "column '%1$s' is a %2$s, but a %3$s in another file; choose with --type %1$s=TYPE"
                      .formatted(name, other.getKey(), type));
        }
        type = wider;
      }
      return type;
    }
  }

  private final Map<String, Found> columns = new LinkedHashMap<>();
  private final Map<InputFile, Set<String>> byFile = new LinkedHashMap<>();
  private final Set<Set<String>> byPortion = new HashSet<>();
  private final InputOptions options;
  private boolean ragged;

  InputColumns(InputOptions options) {
    this.options = options;
  }

  void add(InputFile file, Contents contents) {
    Set<String> names = new HashSet<>();
    for (Contents.Column column : contents.columns()) {
      if (!names.add(InputOptions.fold(column.name()))) {
        throw file.failure(
            "two columns are named '%s'; if the first line is data, or to rename them, see --columns"
                .formatted(column.name()));
      }
      if (column.type() == null) {
        find(column.name(), file);
      } else {
        find(column.name(), file).declared.putIfAbsent(column.type(), file);
      }
    }
    if (!names.isEmpty()) {
      addFolders(file, names);
      byFile.put(file, names);
      byPortion.add(names);
    }
  }

  void add(Portion portion, Survey survey) {
    Set<String> names = new HashSet<>();
    survey
        .guesses()
        .forEach((name, guess) -> {
          names.add(InputOptions.fold(name));
          find(name, portion.file()).guess.add(guess);
        });
    ragged |= survey.ragged();
    if (portion.hidesColumns() && survey.records() > 0) {
      addFolders(portion.file(), names);
      byFile.computeIfAbsent(portion.file(), file -> new HashSet<>()).addAll(names);
      byPortion.add(names);
    }
  }

  /** A column of the file itself wins over a folder's. */
  private void addFolders(InputFile file, Set<String> names) {
    Guesser guesser = new Guesser(options.spelling());
    file.folders()
        .forEach((name, value) -> {
          if (!options.ignores(name) && names.add(InputOptions.fold(name))) {
            guesser.addField(find(name, file).guess, value.toCharArray(), 0, value.length());
          }
        });
  }

  private Found find(String name, InputFile file) {
    return columns.computeIfAbsent(InputOptions.fold(name), folded -> new Found(name, file));
  }

  Collection<Found> all() {
    return columns.values();
  }

  @Nullable Found named(String name) {
    return columns.get(InputOptions.fold(name));
  }

  boolean isRagged() {
    return ragged || byPortion.size() > 1;
  }

  /** Fails unless every file that has any column has this one. */
  void require(String name, String role) {
    byFile.forEach((file, names) -> {
      if (!names.contains(InputOptions.fold(name))) {
        List<String> own =
            all().stream()
                .map(c -> c.name)
                .filter(n -> names.contains(InputOptions.fold(n)))
                .toList();
        throw file.failure(
            "it has no column '%s', which %s; it has %s. If that is not its header, see --skip-lines, --columns and --delimiter"
                .formatted(name, role, Ascii.truncate(own.toString(), 400, "...]")));
      }
    });
  }
}
