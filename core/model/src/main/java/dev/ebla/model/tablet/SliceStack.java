package dev.ebla.model.tablet;

import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.io.Serializable;
import java.util.List;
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
