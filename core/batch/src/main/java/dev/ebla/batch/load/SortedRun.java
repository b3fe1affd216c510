package dev.ebla.batch.load;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.sstable.SSTableWriter;
import dev.ebla.storage.vector.Picks;
import dev.ebla.storage.vector.Strings;
import dev.ebla.storage.vector.TypedRows;
import dev.ebla.storage.vector.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * A buffer's rows, and their order.
 *
 * @param order the rows' positions, in key order
 * @param bytes about what the rows take in a file, before packing and compression
 */
public record SortedRun(TypedRows rows, int[] order, long bytes) implements Serializable {
  private static final int SAMPLES = 128;

  /** Evenly spaced keys, each standing for the bytes up to the next. */
  public List<Boundaries.Sample> sample() {
    int count = Math.min(SAMPLES, order.length);
    List<Boundaries.Sample> samples = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      samples.add(
          new Boundaries.Sample(key((int) ((long) i * order.length / count)), bytes / count));
    }
    return samples;
  }

  /**
   * Encodes the rows as one small SSTable for each partition that has any.
   *
   * @param columns the written columns, in the order in which the buffer was given them
   * @param starts each partition's first key
   */
  public List<RunChunk> cut(TableSchema schema, List<Field.Column> columns, List<Bytes> starts)
      throws IOException {
    return cut(schema, columns, starts, 0);
  }

  /** As above, for a load in which the run with the highest rank wins a key. */
  public List<RunChunk> cut(
      TableSchema schema, List<Field.Column> columns, List<Bytes> starts, long rank)
      throws IOException {
    Picks picks = picks();
    List<RunChunk> chunks = new ArrayList<>();
    int from = 0;
    while (from < order.length) {
      int partition = Boundaries.partOf(starts, key(from));
      Bytes end = partition + 1 < starts.size() ? starts.get(partition + 1) : null;
      int to = picks.lowerBound(from, order.length, end);
      ByteArrayOutputStream file =
          new ByteArrayOutputStream((int) (bytes * (to - from) / order.length));
      SSTableWriter writer = new SSTableWriter(file, schema, Scratch.OPTIONS);
      writer.addRows(columns, picks, from, to);
      writer.finish();
      addChunks(partition, rank, file.toByteArray(), chunks);
      from = to;
    }
    return chunks;
  }

  /**
   * A copy whose rows lie in key order. Moving one column at a time stays within the processor's
   * cache, which a merge that picks from every column of every run does not.
   */
  public SortedRun arranged() {
    int[] inPlace = new int[order.length];
    Arrays.setAll(inPlace, row -> row);
    return new SortedRun(
        new TypedRows(
            arranged(rows.keys()),
            rows.keyParts().stream().map(this::arranged).toList(),
            rows.columns().stream().map(this::arranged).toList()),
        inPlace,
        bytes);
  }

  private Values arranged(Values values) {
    boolean[] nulls = null;
    if (values.nulls() != null) {
      nulls = new boolean[order.length];
      for (int row = 0; row < order.length; row++) {
        nulls[row] = values.isNull(order[row]);
      }
    }
    if (values.width() == 0 && !values.coded()) {
      return Values.ofStrings(arranged(values.strings())).withNulls(nulls);
    }
    long[] from = values.numbers();
    long[] numbers = new long[order.length];
    for (int row = 0; row < order.length; row++) {
      numbers[row] = from[order[row]];
    }
    return new Values(values.width(), numbers, values.strings(), values.coded(), nulls);
  }

  private Strings arranged(Strings strings) {
    int[] starts = new int[order.length];
    int[] offsets = new int[order.length + 1];
    for (int row = 0; row < order.length; row++) {
      starts[row] = strings.offset(order[row]);
      offsets[row + 1] = offsets[row] + strings.length(order[row]);
    }
    byte[] data = new byte[offsets[order.length]];
    for (int row = 0; row < order.length; row++) {
      System.arraycopy(
          strings.data(), starts[row], data, offsets[row], offsets[row + 1] - offsets[row]);
    }
    return new Strings(data, offsets, order.length);
  }

  /** About the memory that the run holds. */
  public long heapBytes() {
    return rows.keys().data().length
        + 2L * Integer.BYTES * order.length
        + Stream.concat(rows.keyParts().stream(), rows.columns().stream())
            .mapToLong(v ->
                (long) Long.BYTES * v.numbers().length
                    + v.strings().data().length
                    + (long) Integer.BYTES * v.strings().count())
            .sum();
  }

  /** Over the rows in {@code range}, with the columns at these positions. */
  RunCursor cursor(RowRange range, int[] columns) {
    Picks picks = picks();
    int from = picks.lowerBound(0, order.length, range.start());
    List<Values> wanted = Arrays.stream(columns).mapToObj(rows.columns()::get).toList();
    return new RunCursor(
        new TypedRows(rows.keys(), rows.keyParts(), wanted),
        order,
        from,
        picks.lowerBound(from, order.length, range.end()));
  }

  private Picks picks() {
    return new Picks(List.of(rows), new int[order.length], order);
  }

  private static void addChunks(int partition, long rank, byte[] file, List<RunChunk> chunks) {
    UUID run = UUID.randomUUID();
    for (int at = 0; at < file.length; at += RunChunk.MAX_BYTES) {
      int end = Math.min(file.length, at + RunChunk.MAX_BYTES);
      chunks.add(new RunChunk(partition, run, rank, at, Arrays.copyOfRange(file, at, end)));
    }
  }

  private Bytes key(int rank) {
    return rows.keys().get(order[rank]);
  }
}
