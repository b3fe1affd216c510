package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import java.io.Serializable;

/** A named, typed part of a row: a part of its key, one of its columns, or a whole family. */
public sealed interface Field extends Serializable {
  String name();

  ColumnType type();

  Field withName(String newName);

  /** The part of the row key at {@code position}, counted from 0. It is never null. */
  record KeyPart(String name, ColumnType type, int position) implements Field {
    public KeyPart {
      if (type.isNested()) {
        throw new IllegalArgumentException(
            "column '" + name + "' cannot be in the key: a " + type + " has no order");
      }
    }

    @Override
    public KeyPart withName(String newName) {
      return new KeyPart(newName, type, position);
    }
  }

  /** A field that is held in cells. */
  sealed interface Stored extends Field {
    String family();
  }

  /** The newest cell of {@code family:qualifier}. It is null where that cell is absent. */
  record Column(String name, ColumnType type, String family, Bytes qualifier) implements Stored {
    @Override
    public Column withName(String newName) {
      return new Column(newName, type, family, qualifier);
    }
  }

  /**
   * A whole family as a map from each qualifier to its newest value. It is empty, never null, where
   * the row has no such cells.
   */
  record FamilyMap(String name, ColumnType type, String family) implements Stored {
    public FamilyMap {
      if (type.kind() != ColumnType.Kind.MAP) {
        throw new IllegalArgumentException(
            "column '" + name + "' must be a MAP to stand for a family, but is a " + type);
      }
    }

    @Override
    public FamilyMap withName(String newName) {
      return new FamilyMap(newName, type, family);
    }
  }
}
