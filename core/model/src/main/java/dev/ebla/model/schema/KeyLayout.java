package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.codec.ValueCodec;
import dev.ebla.model.schema.Field.KeyPart;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A typed table's row keys. The <em>plain</em> key is the encoded parts, and sorts as they do. The
 * row key is the plain key, behind the byte of its bucket if the table is salted.
 */
public record KeyLayout(List<KeyPart> parts, Salt salt) {
  public KeyLayout {
    parts = List.copyOf(parts);
    if (parts.isEmpty()) {
      throw new IllegalArgumentException("a typed table needs at least one key part");
    }
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).position() != i) {
        throw new IllegalArgumentException("key parts must take the positions from 0, each once");
      }
    }
    if (salt.parts() == Salt.WHOLE_KEY) {
      salt = new Salt(salt.buckets(), parts.size());
    } else if (salt.parts() > parts.size()) {
      throw new IllegalArgumentException(
          "the salt covers " + salt.parts() + " parts, but the key has " + parts.size());
    }
  }

  /** The bytes, and also the stored parts, that come before the plain key: 0 or 1. */
  public int saltBytes() {
    return salt.isPresent() ? 1 : 0;
  }

  /** The row key's parts, where the salt counts as one. */
  public List<ColumnType> storedTypes() {
    return Stream.concat(
            Stream.of(ColumnType.BYTE).limit(saltBytes()), parts.stream().map(KeyPart::type))
        .toList();
  }

  /** The plain key with these parts, or with only the leading ones the start of such keys. */
  public Bytes plainKey(List<?> values) {
    if (values.size() > parts.size()) {
      throw new IllegalArgumentException(
          "the key has " + parts.size() + " parts, not " + values.size());
    }
    return plainKeyOf(
        IntStream.range(0, values.size())
            .mapToObj(i -> TypedSchema.encode(parts.get(i), values.get(i)))
            .toList());
  }

  /** The row key that {@link #split} takes apart. */
  public Bytes join(List<Bytes> cells) {
    return rowKey(plainKeyOf(cells));
  }

  private Bytes plainKeyOf(List<Bytes> cells) {
    ByteWriter out = new ByteWriter();
    for (int i = 0; i < cells.size(); i++) {
      ColumnType type = parts.get(i).type();
      byte[] cell = cells.get(i).sharedArray();
      if (type.width() > 0) {
        KeyCodec.writeFixed(
            out, type.toKeyBits(ByteReader.fixedAt(cell, 0, cell.length)), cell.length);
      } else {
        KeyCodec.writeString(out, cell, 0, cell.length);
      }
    }
    return out.toBytes();
  }

  /** Salts a plain key, or a start of one that has all of the salted parts. */
  public Bytes rowKey(Bytes plain) {
    if (!salt.isPresent()) {
      return plain;
    }
    int length = saltedLength(plain);
    if (length < 0) {
      throw new IllegalArgumentException(
          "the table is salted, so rows lie together only if they share %s; ask for their ranges"
              .formatted(parts.subList(0, salt.parts()).stream().map(Field::name).toList()));
    }
    return bucket(salt.bucketOf(plain.sharedArray(), 0, length)).concat(plain);
  }

  /** The rows whose plain keys are in these ranges: in one bucket each where that is known. */
  public RowSet rowsOf(RowSet plain) {
    if (!salt.isPresent() || plain.equals(RowSet.ALL)) {
      return plain;
    }
    List<RowRange> ranges = new ArrayList<>();
    for (RowRange range : plain.ranges()) {
      byte[] start = range.start().sharedArray();
      int length = saltedLength(range.start());
      if (length >= 0
          && RowRange.prefix(Bytes.copyOf(start, 0, length)).intersect(range).equals(range)) {
        ranges.add(behind(bucket(salt.bucketOf(start, 0, length)), range));
      } else {
        IntStream.range(0, salt.buckets()).forEach(i -> ranges.add(behind(bucket(i), range)));
      }
    }
    return new RowSet(ranges);
  }

  /** The keys that are {@code prefix} and then one of {@code range}. */
  public static RowRange behind(Bytes prefix, RowRange range) {
    Bytes end = range.end();
    return new RowRange(
        prefix.concat(range.start()), end == null ? prefix.prefixEnd() : prefix.concat(end));
  }

  /** Where each bucket but the first starts. */
  public List<Bytes> bucketStarts() {
    return IntStream.range(1, salt.buckets()).mapToObj(KeyLayout::bucket).toList();
  }

  /**
   * A row key's parts, each as a cell of its type would hold it. Throws {@link
   * IllegalArgumentException} if it is not a key of this table.
   */
  public List<Bytes> split(Bytes row) {
    ByteReader in = new ByteReader(row.sharedArray());
    List<Bytes> cells = new ArrayList<>(parts.size());
    ByteWriter out = new ByteWriter();
    try {
      int bucket = salt.isPresent() ? in.readByte() : 0;
      for (KeyPart part : parts) {
        readPart(in, part.type(), out);
        cells.add(out.toBytes());
        out.truncate(0);
        if (cells.size() == salt.parts()
            && salt.bucketOf(in.array(), 1, in.position() - 1) != bucket) {
          throw new CorruptDataException("it is in the wrong bucket");
        }
      }
      ValueCodec.checkLength(row.size(), in.position());
    } catch (CorruptDataException e) {
      throw new IllegalArgumentException(
          "row '%s' is not a key of this typed table, whose key is %s%s"
              .formatted(
                  row,
                  parts.stream().map(part -> part.name() + " " + part.type()).toList(),
                  salt.isPresent() ? " with a salt" : ""),
          e);
    }
    return cells;
  }

  /** The bytes that the salted parts take at the start of {@code plain}; -1 if it is too short. */
  private int saltedLength(Bytes plain) {
    ByteReader in = new ByteReader(plain.sharedArray());
    ByteWriter unused = new ByteWriter();
    try {
      parts.subList(0, salt.parts()).forEach(part -> readPart(in, part.type(), unused));
      return in.position();
    } catch (CorruptDataException endsEarly) {
      return -1;
    }
  }

  private static void readPart(ByteReader in, ColumnType type, ByteWriter cell) {
    if (type.width() == 0) {
      KeyCodec.readString(in, cell);
      return;
    }
    long keyBits = KeyCodec.readFixed(in, type.width());
    long bits = type.fromKeyBits(keyBits);
    if (type.toKeyBits(bits) != keyBits) {
      throw new CorruptDataException("a key has one zero and one NaN");
    }
    cell.writeFixed(bits, type.width());
  }

  private static Bytes bucket(int number) {
    return Bytes.wrap(new byte[] {(byte) number});
  }
}
