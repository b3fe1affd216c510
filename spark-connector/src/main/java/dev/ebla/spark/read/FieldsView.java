package dev.ebla.spark.read;

import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.batch.query.ScanSize;
import dev.ebla.batch.read.Split;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.spark.cluster.Hold;
import dev.ebla.spark.cluster.Unchecked;
import dev.ebla.spark.cluster.Version;
import dev.ebla.storage.vector.Batch;
import dev.ebla.storage.vector.StringsBuilder;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;

/** A typed table's own columns. */
public record FieldsView(Version version) implements View {
  /**
   * The hidden column by which an update tells what it has changed: every stored field as it was
   * read, as the items of a struct.
   */
  public static final Field STORED =
      new Field.Column("_ebla_stored", ColumnType.BINARY, "", Bytes.EMPTY);

  @Override
  public List<Field> fields() {
    return schema().fields();
  }

  @Override
  public List<Field> order() {
    return schema().salt().isPresent() ? List.of() : List.copyOf(schema().key());
  }

  @Override
  public KeyRanges ranges(Condition condition) {
    return KeyRanges.of(schema().keyLayout(), condition);
  }

  @Override
  public Plan plan(RowSet rows, Query query) {
    List<Field> read = query.input().contains(STORED) ? fields() : query.input();
    Supplier<Hold> claim = version.claim(rows, TypedSchema.selectionOf(read));
    return (some, hint) -> {
      version.checkUnchanged(claim.get().snapshot().table(), read);
      return claim.get().splits(some, version.spark()).stream()
          .map(split -> new FieldsPart(split.encode(), split.host(), read, hint))
          .toList();
    };
  }

  @Override
  public Optional<ScanSize> size(RowSet rows, List<Field> wanted) {
    if (Version.isLookup(rows)) {
      return Optional.of(new ScanSize(OptionalLong.of(rows.ranges().size()), 0));
    }
    return Optional.of(
        version.inspect(
            rows,
            snapshot ->
                Unchecked.call(() ->
                    ScanSize.of(
                        snapshot,
                        rows,
                        wanted.contains(STORED) ? fields() : wanted,
                        version.hadoop().get()))));
  }

  private TypedSchema schema() {
    return version.table().schema().requireTyped();
  }

  private record FieldsPart(byte[] split, String host, List<Field> read, Condition hint)
      implements Part {
    @Override
    public Reading open(Configuration conf, Query query) throws IOException {
      Condition both = Condition.all(List.of(query.filter(), hint));
      Reading reading = Reading.ofFields(Split.decode(split), conf, read, both);
      List<Field> wanted = query.input();
      return wanted.contains(STORED)
          ? new Reading(
              reading.batches().map(batch -> withStored(batch, wanted)), reading, reading.blocks())
          : reading;
    }

    private Batch withStored(Batch batch, List<Field> wanted) {
      return new Batch(
          wanted.stream()
              .map(field ->
                  field.equals(STORED) ? stored(batch) : batch.columns().get(read.indexOf(field)))
              .toList(),
          batch.rows());
    }

    private Batch.Column stored(Batch batch) {
      StringsBuilder rows = new StringsBuilder();
      for (int row = 0; row < batch.rows(); row++) {
        for (int i = 0; i < read.size(); i++) {
          if (read.get(i) instanceof Field.Stored) {
            Values values = batch.columns().get(i).values();
            int at = batch.columns().get(i).offset() + row;
            ValueCodec.writeItem(rows.pending(), values.isNull(at) ? null : values.bytes(at));
          }
        }
        rows.endString();
      }
      return new Batch.Column(Values.ofStrings(rows.view()), 0);
    }
  }
}
