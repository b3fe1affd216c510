package dev.ebla.batch.query;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.KeyCodec;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.KeyLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A condition as row ranges, and what is left of it to test on the rows in them.
 *
 * <p>The tests of the first key part cut its values into stretches on which none of them changes. A
 * stretch is dropped or taken whole if that decides the condition, and if it is one value, the next
 * part is cut in the same way behind it.
 */
public record KeyRanges(RowSet rows, Condition rest) {
  /** Past this, more ranges cost more to plan and seek than they save. */
  private static final int MAX_RANGES = 200_000;

  public static KeyRanges of(KeyLayout layout, Condition condition) {
    Map<Boolean, List<Condition>> byKeyAlone =
        condition.termsOf(true).stream()
            .collect(
                Collectors.partitioningBy(
                    term -> term.tests().allMatch(test -> test.field() instanceof Field.KeyPart)));
    Condition others = Condition.all(byKeyAlone.getOrDefault(false, List.of()));
    Cutter key = new Cutter(layout);
    RowSet rows = key.rowsOf(Condition.all(byKeyAlone.getOrDefault(true, List.of())));
    return new KeyRanges(
        rows.intersect(new Cutter(layout).rowsOf(others)), key.exact ? others : condition);
  }

  /** For a field that is the whole row key, as it is stored. */
  public static KeyRanges ofRaw(Field key, Condition condition) {
    List<Condition> rest = new ArrayList<>(condition.termsOf(true));
    rest.removeIf(term -> term.tests().allMatch(test -> test.field().equals(key)));
    return new KeyRanges(condition.valuesOf(key), Condition.all(rest));
  }

  private static final class Cutter {
    private final KeyLayout layout;
    private final List<RowRange> plain = new ArrayList<>();
    private long saltedRanges;
    private boolean exact = true;

    Cutter(KeyLayout layout) {
      this.layout = layout;
    }

    RowSet rowsOf(Condition condition) {
      cut(Bytes.EMPTY, 0, condition);
      RowSet rows = new RowSet(plain);
      if (saltedRanges > 2L * MAX_RANGES && layout.salt().isPresent()) {
        exact = false;
        rows = RowSet.of(rows.span());
      }
      return layout.rowsOf(rows);
    }

    private void cut(Bytes prefix, int position, Condition condition) {
      boolean wholeKey = position == layout.parts().size();
      if (wholeKey || condition.is(true) || plain.size() > MAX_RANGES) {
        take(wholeKey ? RowRange.row(prefix) : RowRange.prefix(prefix), position, condition);
        return;
      }
      Field part = layout.parts().get(position);
      List<Bytes> edges = edgesOf(part, condition);
      for (int i = 0; i < edges.size(); i++) {
        RowRange values =
            new RowRange(edges.get(i), i + 1 < edges.size() ? edges.get(i + 1) : null);
        Condition rest = condition.given(part, values.start());
        Bytes start = rest.is(false) ? null : encode(part.type(), values.start());
        if (start == null) {
          continue;
        }
        if (values.isSingleRow()) {
          cut(prefix.concat(start), position + 1, rest);
        } else {
          Bytes end = values.end();
          RowRange range = new RowRange(start, end == null ? null : encode(part.type(), end));
          take(KeyLayout.behind(prefix, range), position, rest);
        }
      }
    }

    private void take(RowRange range, int pinnedParts, Condition rest) {
      if (!rest.is(false) && !range.isEmpty()) {
        plain.add(range);
        exact &= rest.is(true);
        saltedRanges += pinnedParts < layout.salt().parts() ? layout.salt().buckets() : 1;
      }
    }

    private static List<Bytes> edgesOf(Field part, Condition condition) {
      Stream<Bytes> edges =
          condition
              .tests()
              .filter(test -> test.field().equals(part))
              .flatMap(test -> test.values().ranges().stream())
              .flatMap(
                  range -> Stream.concat(Stream.of(range.start()), Stream.ofNullable(range.end())));
      return Stream.concat(Stream.of(Bytes.EMPTY), edges).sorted().distinct().toList();
    }

    /** The first key at or after a sortable bound; null if there is none. */
    private static @Nullable Bytes encode(ColumnType type, Bytes bound) {
      ByteWriter out = new ByteWriter();
      if (type.width() == 0) {
        KeyCodec.writeString(out, bound.sharedArray(), 0, bound.size());
        return out.toBytes();
      }
      if (bound.isEmpty()) {
        return bound;
      }
      KeyCodec.writeFixed(out, Sortable.keyBitsOf(bound), type.width());
      return Sortable.isJustPast(bound) ? out.toBytes().prefixEnd() : out.toBytes();
    }
  }
}
