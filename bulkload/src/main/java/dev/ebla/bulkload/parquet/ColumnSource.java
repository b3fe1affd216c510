package dev.ebla.bulkload.parquet;

import dev.ebla.bulkload.value.Conversion;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.storage.vector.Values;
import org.apache.parquet.column.page.PageReadStore;

/** Reads one top-level column of a Parquet file. */
interface ColumnSource {
  ColumnType type();

  void start(PageReadStore rowGroup);

  /** The next values, valid until the next call. */
  Values read(int count, Conversion.Misfits misfits);
}
