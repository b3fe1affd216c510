package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.storage.entry.Entry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The tracks of a file that is being written, each made when it is first needed. */
final class Tracks {
  private static final int MAX_UNTYPED_COLUMNS = 1024;
  private static final int COLUMN_DICTIONARY_BYTES = 8 << 20;
  private static final int FILE_DICTIONARY_BYTES = 64 << 20;

  /** Columns in their stored order, so that most rows' entries need no sorting when read. */
  private static final Comparator<TrackWriter> STORED_ORDER =
      Comparator.comparing(
          writer -> writer.track,
          Comparator.comparing((Track track) -> track.kind() != Track.Kind.KEY)
              .thenComparing(track -> track.kind() != Track.Kind.ROW_TIMES)
              .thenComparingInt(Track::family)
              .thenComparing(Track::kind)
              .thenComparing(Track::qualifier));

  record ColumnName(int family, Bytes qualifier) {
    static ColumnName of(Entry entry) {
      return new ColumnName(entry.family(), entry.qualifier());
    }
  }

  final List<TrackWriter> keyParts = new ArrayList<>();
  final TrackWriter rowTimes;

  private final List<TrackWriter> byId = new ArrayList<>();
  private final Map<ColumnName, ColumnType> declared = new HashMap<>();
  private final Map<ColumnName, TrackWriter> columns = new HashMap<>();
  private final Map<Integer, TrackWriter> rests = new HashMap<>();
  private final int dictionaryBytes;
  private int dictionaryBudget = FILE_DICTIONARY_BYTES;

  Tracks(TableSchema schema) {
    TypedSchema typed = schema.typed();
    long stringFields =
        typed == null ? 0 : typed.fields().stream().filter(f -> f.type().width() == 0).count();
    dictionaryBytes =
        (int)
            Math.min(
                COLUMN_DICTIONARY_BYTES,
                FILE_DICTIONARY_BYTES / Math.max(1, typed == null ? 32 : stringFields));
    if (typed == null) {
      keyParts.add(add(Track.key(0, null), false));
    } else {
      for (ColumnType type : typed.keyLayout().storedTypes()) {
        keyParts.add(add(Track.key(keyParts.size(), type.stored()), true));
      }
      for (Field.Column column : typed.columns()) {
        declared.put(nameOf(schema, column), column.type().stored());
      }
    }
    rowTimes = add(Track.ROW_TIMES, false);
  }

  static ColumnName nameOf(TableSchema schema, Field.Column column) {
    return new ColumnName(schema.family(column.family()).id(), column.qualifier());
  }

  /** The track of the cell that makes a typed row exist. */
  TrackWriter marker() {
    return column(new ColumnName(Entry.ROW_FAMILY, Bytes.EMPTY), ColumnType.BYTE);
  }

  /** The track of a typed column, which has a stripe in every block where it occurs. */
  @Nullable TrackWriter typed(ColumnName name) {
    ColumnType type = declared.get(name);
    return type == null ? null : column(name, type);
  }

  /** The track of a column that turned out frequent, or null if the file has too many already. */
  @Nullable TrackWriter frequent(ColumnName name) {
    boolean room = columns.size() < declared.size() + MAX_UNTYPED_COLUMNS;
    return room ? column(name, null) : columns.get(name);
  }

  TrackWriter rest(int family) {
    return rests.computeIfAbsent(family, id -> add(Track.rest(id), false));
  }

  List<TrackWriter> byId() {
    return byId;
  }

  /** The tracks that have something in the current block, in the order of its stripes. */
  List<TrackWriter> inBlock() {
    return byId.stream().filter(writer -> !writer.isEmpty()).sorted(STORED_ORDER).toList();
  }

  private TrackWriter column(ColumnName name, @Nullable ColumnType type) {
    TrackWriter known = columns.get(name);
    if (known == null) {
      known = add(new Track(Track.Kind.COLUMN, name.family(), name.qualifier(), type), true);
      columns.put(name, known);
    }
    return known;
  }

  private TrackWriter add(Track track, boolean mayRepeat) {
    int share =
        mayRepeat && track.width(Track.VALUES) == 0
            ? Math.min(dictionaryBytes, dictionaryBudget)
            : 0;
    dictionaryBudget -= share;
    TrackWriter writer = new TrackWriter(byId.size(), track, share);
    byId.add(writer);
    return writer;
  }
}
