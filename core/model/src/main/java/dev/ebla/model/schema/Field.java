package dev.ebla.model.schema;

import dev.ebla.model.Bytes;

/** A named, typed part of a row: either a part of its key or one of its columns. */
public sealed interface Field {
  String name();

  ColumnType type();

  /** The part of the row key at {@code position}, counted from 0. It is never null. */
  record KeyPart(String name, ColumnType type, int position) implements Field {}

  /** The newest cell of {@code family:qualifier}. It is null where that cell is absent. */
  record Column(String name, ColumnType type, String family, Bytes qualifier) implements Field {}
}
