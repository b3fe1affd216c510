package dev.ebla.model.tablet;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;

/**
 * The rows of one SSTable that lie in a range: one layer of a tablet's locality group.
 *
 * @param file the SSTable's path, relative to the cluster's root folder
 * @param fileBytes the length of the whole file, which saves asking the file system
 * @param timestamp the timestamp of the file's cells that have none of their own
 */
public record Slice(int groupId, String file, long fileBytes, RowRange range, long timestamp)
    implements Serializable {

  /** The part of this slice within {@code rows}, which may be empty. */
  public Slice clip(RowRange rows) {
    return new Slice(groupId, file, fileBytes, range.intersect(rows), timestamp);
  }

  /** The parts of this slice outside {@code rows}, some of which may be empty. */
  public List<Slice> without(RowSet rows) {
    List<Slice> parts = new ArrayList<>();
    Bytes from = Bytes.EMPTY;
    for (RowRange removed : rows.intersect(range).ranges()) {
      parts.add(clip(new RowRange(from, removed.start())));
      from = removed.end();
      if (from == null) {
        return parts;
      }
    }
    parts.add(clip(RowRange.from(from)));
    return parts;
  }

  public Slice withGroupId(int newGroupId) {
    return new Slice(newGroupId, file, fileBytes, range, timestamp);
  }

  public Slice withFile(String newFile) {
    return new Slice(groupId, newFile, fileBytes, range, timestamp);
  }

  public Slice withTimestamp(long newTimestamp) {
    return new Slice(groupId, file, fileBytes, range, newTimestamp);
  }

  public void writeTo(ByteWriter out) {
    out.writeVarint(groupId).writeString(file).writeVarint(fileBytes);
    out.writeRange(range).writeVarint(timestamp);
  }

  public static Slice readFrom(ByteReader in) {
    return new Slice(
        in.readInt(), in.readString(), in.readVarint(), in.readRange(), in.readVarint());
  }
}
