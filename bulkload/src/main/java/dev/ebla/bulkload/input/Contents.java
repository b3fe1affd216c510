package dev.ebla.bulkload.input;

import dev.ebla.model.schema.ColumnType;
import java.io.Serializable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What a look at one file tells.
 *
 * @param columns without the ignored ones; empty if only a {@link Survey} can tell
 * @param origin set if the file is an export
 */
public record Contents(List<Column> columns, List<Portion> portions, @Nullable Origin origin)
    implements Serializable {
  public static final Contents NOTHING = new Contents(List.of(), List.of(), null);

  /**
   * @param type null for text, whose type is to be inferred
   */
  public record Column(String name, @Nullable ColumnType type) implements Serializable {
    /** With the type that {@code type} gives, unless it refuses the file's. */
    public static Column typed(InputFile file, String name, Supplier<ColumnType> type) {
      try {
        return new Column(name, type.get());
      } catch (IllegalArgumentException e) {
        throw file.failure(
            "column '%1$s' cannot be stored: %2$s; leave it out with --ignore-column %1$s"
                .formatted(name, e.getMessage()));
      }
    }
  }
}
