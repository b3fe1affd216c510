package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.encoding.Frames;
import dev.ebla.storage.encoding.Ints;
import dev.ebla.storage.encoding.ValuesCodec;
import dev.ebla.storage.entry.ColumnFilter;
import dev.ebla.storage.entry.Entry;
import dev.ebla.storage.vector.Strings;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/** Looks inside one SSTable, with no cluster and no schema. Families go by their ids. */
public final class SSTableInspector implements Closeable {
  /**
   * What one track takes in the whole file.
   *
   * @param kind KEY, ROW_TIMES, COLUMN or REST
   * @param family a family's id, or the position of a key part
   * @param type how a typed field is stored; null for raw bytes
   * @param storedBytes its stripes and its dictionary
   * @param plainBytes the same before compression
   * @param encodings of its values, and any compression; each with the stripes that use it
   */
  public record Column(
      String kind,
      int family,
      Bytes qualifier,
      @Nullable ColumnType type,
      long values,
      long storedBytes,
      long plainBytes,
      long dictionaryBytes,
      SortedMap<String, Integer> encodings) {}

  /** One block. A row that spans blocks counts in each. */
  public record BlockSize(Bytes firstKey, Bytes lastKey, int rows, int stripes, long storedBytes) {}

  /** Takes entries in order. */
  @FunctionalInterface
  public interface Visitor {
    /** Returns whether to go on. */
    boolean visit(Bytes row, Entry entry) throws IOException;
  }

  private final SSTable table;
  private final Index index;

  private SSTableInspector(SSTable table) {
    this.table = table;
    this.index = table.index;
  }

  public static SSTableInspector open(FileSystem fs, Path file) throws IOException {
    return new SSTableInspector(SSTable.open(fs, file, fs.getFileStatus(file).getLen()));
  }

  public long fileBytes() {
    return table.length;
  }

  public boolean isByColumn() {
    return index.byColumn();
  }

  public StorageOptions.BloomFilter bloomFilter() {
    return index.bloomFilter();
  }

  public long bloomFilterBytes() {
    return index.filters().length();
  }

  public long rows() {
    return IntStream.range(0, index.blocks().size())
        .mapToLong(i -> index.blocks().get(i).rows() - (index.continuesRow(i) ? 1 : 0))
        .sum();
  }

  public List<BlockSize> blocks() {
    return index.blocks().stream()
        .map(b ->
            new BlockSize(b.firstKey(), b.lastKey(), b.rows(), b.stripes().size(), b.storedBytes()))
        .toList();
  }

  /** Reads every stripe and dictionary. */
  public List<Column> columns() throws IOException {
    List<Tally> tallies = index.tracks().stream().map(Tally::new).toList();
    for (BlockInfo block : index.blocks()) {
      for (StripeInfo stripe : block.stripes()) {
        tallies.get(stripe.track()).add(stripe, block.rows());
      }
    }
    List<Column> columns = new ArrayList<>();
    for (Tally tally : tallies) {
      columns.add(tally.finish(index.dictionaries().get(columns.size())));
    }
    return columns;
  }

  public void forEach(Visitor visitor) throws IOException {
    StripeReader reader = reader();
    ColumnFilter all = everyFamily();
    for (int number = 0; number < index.blocks().size(); number++) {
      Block block = new Block(reader, number, false, Entry.UNSTAMPED);
      for (int row = 0; row < block.rows(); row++) {
        Bytes key = block.keys().get(row);
        for (Entry entry : block.entries(row, all)) {
          if (!visitor.visit(key, entry)) {
            return;
          }
        }
      }
    }
  }

  /**
   * Checks every checksum, decodes every stripe, and holds the keys against their order, the index
   * and the Bloom filters. Throws {@link IOException} at the first fault.
   */
  public void verify() throws IOException {
    columns();
    StripeReader reader = reader();
    BloomFilters filters =
        index.filters().length() == 0 ? null : new BloomFilters(index, reader.cache.filters(table));
    ColumnFilter all = everyFamily();
    Bytes last = Bytes.EMPTY;
    for (int number = 0; number < index.blocks().size(); number++) {
      BlockInfo info = index.blocks().get(number);
      Strings keys = new Block(reader, number, false, Entry.UNSTAMPED).keys();
      for (int row = 0; row < info.rows(); row++) {
        Bytes key = keys.get(row);
        require(key.compareTo(last) > (row == 0 ? -1 : 0), number, "its keys are out of order");
        require(row > 0 || key.equals(info.firstKey()), number, "the index has another first key");
        require(
            filters == null || filters.mayContain(number, key, all),
            number,
            "its Bloom filter lacks a row");
        last = key;
      }
      require(last.equals(info.lastKey()), number, "the index has another last key");
    }
  }

  private void require(boolean sound, int block, String fault) throws IOException {
    if (!sound) {
      table.decode(() -> {
        throw new CorruptDataException("in block " + block + ", " + fault);
      });
    }
  }

  private StripeReader reader() {
    StripeReader reader = new StripeReader(table, new BlockCache(0));
    reader.readWithin(0, index.blocks().size());
    return reader;
  }

  /** As much of its table's schema as the file tells: families named by id, and stored types. */
  public TableSchema storedSchema() {
    TableSchema any = TableSchema.builder().family("any").build();
    SortedMap<Integer, Family> families = new TreeMap<>();
    List<Field> fields = new ArrayList<>();
    for (Track track : index.tracks()) {
      String family = String.valueOf(track.family());
      String name = "track" + fields.size();
      ColumnType type = track.type();
      if (track.kind() == Track.Kind.KEY && type != null) {
        fields.add(new Field.KeyPart(name, type, track.family()));
      } else if (track.family() != Entry.ROW_FAMILY) {
        families.put(
            track.family(),
            new Family(track.family(), family, GcRule.KEEP_ALL, any.groups().get(0).id()));
        if (type != null) {
          fields.add(new Field.Column(name, type, family, track.qualifier()));
        }
      }
    }
    return any.with(
        families.isEmpty() ? any.families() : List.copyOf(families.values()),
        any.groups(),
        fields.isEmpty() ? null : new TypedSchema(fields, Salt.NONE),
        any.lastId());
  }

  private ColumnFilter everyFamily() {
    TableSchema schema = storedSchema();
    return ColumnFilter.ofGroup(schema, schema.groups().get(0).id());
  }

  @Override
  public void close() throws IOException {
    table.close();
  }

  private final class Tally {
    private final Track track;
    private final SortedMap<String, Integer> encodings = new TreeMap<>();
    private long values;
    private long stored;
    private long plain;

    Tally(Track track) {
      this.track = track;
    }

    void add(StripeInfo info, int rows) throws IOException {
      byte[] bytes = info.isInline() ? info.inline().sharedArray() : table.read(info.frame());
      ByteReader payload = info.isInline() ? new ByteReader(bytes) : table.payloadOf(bytes);
      stored += bytes.length;
      plain += payload.remaining();
      ByteReader again = new ByteReader(payload.array(), payload.position(), payload.remaining());
      values += table.decode(() -> Stripe.read(payload, track, rows)).start(rows);
      Ints.read(again, rows);
      encodings.merge(ValuesCodec.nameOf(again), 1, Integer::sum);
      if (!info.isInline() && Frames.codecOf(bytes) != StorageOptions.Codec.NONE) {
        encodings.merge(Frames.codecOf(bytes).name().toLowerCase(Locale.ROOT), 1, Integer::sum);
      }
    }

    Column finish(Extent dictionary) throws IOException {
      if (dictionary.length() > 0) {
        plain += table.payloadOf(table.read(dictionary)).remaining();
      }
      return new Column(
          track.kind().name(),
          track.family(),
          track.qualifier(),
          track.type(),
          values,
          stored + dictionary.length(),
          plain,
          dictionary.length(),
          encodings);
    }
  }
}
