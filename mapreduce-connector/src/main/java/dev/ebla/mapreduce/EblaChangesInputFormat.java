package dev.ebla.mapreduce;

import dev.ebla.model.RowChange;
import dev.ebla.model.schema.TableDescriptor;
import java.util.function.Function;

/**
 * Gives mappers the rows that differ between two snapshots, each as it was and as it is. {@link
 * EblaInputFormat.Builder#changesSince} sets it up.
 */
public final class EblaChangesInputFormat extends SnapshotInputFormat<RowChange> {
  @Override
  Function<RowChange, RowChange> values(TableInput source, TableDescriptor table) {
    return Function.identity();
  }

  @Override
  void check(InputSettings settings) {
    if (!settings.readsChanges()) {
      throw new IllegalStateException("call changesSince(…), or use EblaInputFormat");
    }
  }
}
