package dev.ebla.model;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which cells of a row a read returns: up to {@code versions} of each chosen column. A row with no
 * selected cell is left out, unless its table is typed.
 *
 * @param columns the chosen families and columns; empty chooses everything
 */
public record Selection(List<Choice> columns, int versions) implements Serializable {
  /** The newest version of every column. */
  public static final Selection NEWEST = new Selection(List.of(), 1);

  /** Every version that the families' rules keep. */
  public static final Selection ALL_VERSIONS = new Selection(List.of(), Integer.MAX_VALUE);

  /** One column, or with a null qualifier a whole family. */
  public record Choice(String family, @Nullable Bytes qualifier) implements Serializable {}

  public Selection {
    columns = List.copyOf(columns);
    if (versions < 1) {
      throw new IllegalArgumentException("versions must be at least 1, not " + versions);
    }
  }

  public Selection family(String family) {
    return with(new Choice(family, null));
  }

  public Selection column(String family, Bytes qualifier) {
    return with(new Choice(family, qualifier));
  }

  public Selection withVersions(int versions) {
    return new Selection(columns, versions);
  }

  private Selection with(Choice choice) {
    List<Choice> more = new ArrayList<>(columns);
    more.add(choice);
    return new Selection(more, versions);
  }
}
