package dev.ebla.storage.merge;

import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.storage.vector.Batch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A typed scan. Every locality group of a typed table has every row, so only the groups with wanted
 * columns are read, and their batches are joined by position.
 */
public final class BatchCursor {
  private record Source(int scan, int column) {}

  private final List<GroupScan> scans = new ArrayList<>();
  private final List<Source> sources = new ArrayList<>();
  private final @Nullable Batch[] unread;

  BatchCursor(TabletView view, RowSet rows, List<Field> fields) {
    TableSchema schema = view.schema();
    int keyGroup =
        fields.stream()
            .filter(Field.Stored.class::isInstance)
            .map(field -> schema.family(((Field.Stored) field).family()))
            .findFirst()
            .orElse(schema.families().get(0))
            .groupId();
    Map<Integer, List<Field>> byGroup = new LinkedHashMap<>(Map.of(keyGroup, new ArrayList<>()));
    for (Field field : fields) {
      int group = field instanceof Field.Stored c ? schema.family(c.family()).groupId() : keyGroup;
      List<Field> own = byGroup.computeIfAbsent(group, id -> new ArrayList<>());
      sources.add(new Source(List.copyOf(byGroup.keySet()).indexOf(group), own.size()));
      own.add(field);
    }
    byGroup.forEach((group, own) -> scans.add(new GroupScan(view, group, rows, own)));
    unread = new Batch[scans.size()];
  }

  /** The next rows, never none; null after the last. */
  public @Nullable Batch next() throws IOException {
    if (scans.size() == 1) {
      return scans.get(0).next();
    }
    List<Batch> parts = new ArrayList<>();
    for (int i = 0; i < unread.length; i++) {
      Batch part = unread[i];
      part = part == null || part.rows() == 0 ? scans.get(i).next() : part;
      if (part != null) {
        parts.add(part);
      }
    }
    if (parts.isEmpty()) {
      return null;
    }
    if (parts.size() < scans.size()) {
      throw new IOException("the locality groups of a typed table do not hold the same rows");
    }
    int rows = parts.stream().mapToInt(Batch::rows).min().orElseThrow();
    for (int i = 0; i < unread.length; i++) {
      unread[i] = parts.get(i).skip(rows);
    }
    return new Batch(
        sources.stream().map(at -> parts.get(at.scan()).columns().get(at.column())).toList(), rows);
  }
}
