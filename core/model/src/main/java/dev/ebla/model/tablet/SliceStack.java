package dev.ebla.model.tablet;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The stored layers of a tablet, newest first. Order matters only among the slices of one locality
 * group: a newer layer wins a tie, and its tombstones mask the older layers.
 */
public record SliceStack(List<Slice> slices) implements Serializable {
  public static final SliceStack EMPTY = new SliceStack(List.of());

  /** Leaves out slices whose range is empty. */
  public SliceStack {
    slices = slices.stream().filter(slice -> !slice.range().isEmpty()).toList();
  }

  public boolean isEmpty() {
    return slices.isEmpty();
  }

  /** This stack with {@code newer} on top. */
  public SliceStack push(List<Slice> newer) {
    return new SliceStack(Stream.concat(newer.stream(), slices.stream()).toList());
  }

  public SliceStack clip(RowRange rows) {
    return new SliceStack(slices.stream().map(slice -> slice.clip(rows)).toList());
  }

  public SliceStack without(RowSet rows) {
    return new SliceStack(slices.stream().flatMap(slice -> slice.without(rows).stream()).toList());
  }

  /** The parts of these slices that {@code other} does not have. */
  public SliceStack notIn(SliceStack other) {
    Map<String, List<RowRange>> shared =
        other.slices.stream().collect(groupingBy(Slice::file, mapping(Slice::range, toList())));
    return new SliceStack(
        slices.stream()
            .flatMap(s -> s.without(new RowSet(shared.getOrDefault(s.file(), List.of()))).stream())
            .toList());
  }

  /** The most slices of one locality group that hold any one row. */
  public int depth(int groupId) {
    Map<Bytes, Integer> steps = new TreeMap<>();
    for (Slice slice : ofGroup(groupId)) {
      steps.merge(slice.range().start(), 1, Integer::sum);
      Bytes end = slice.range().end();
      if (end != null) {
        steps.merge(end, -1, Integer::sum);
      }
    }
    int depth = 0;
    int deepest = 0;
    for (int step : steps.values()) {
      depth += step;
      deepest = Math.max(deepest, depth);
    }
    return deepest;
  }

  public List<Slice> ofGroup(int groupId) {
    return slices.stream().filter(slice -> slice.groupId() == groupId).toList();
  }

  public void writeTo(ByteWriter out) {
    out.writeVarint(slices.size());
    slices.forEach(slice -> slice.writeTo(out));
  }

  public static SliceStack readFrom(ByteReader in) {
    return new SliceStack(in.readList(() -> Slice.readFrom(in)));
  }
}
