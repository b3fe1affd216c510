package dev.ebla.server.metadata;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.Decisions;
import java.util.ArrayList;
import java.util.List;

/** A tablet's share of a load whose round may or may not have been decided. */
public record PendingLoad(Decisions.Round round, SliceStack slices, RowSet overwrite) {
  public PendingLoad clip(RowRange tablet) {
    return new PendingLoad(round, slices.clip(tablet), overwrite.intersect(tablet));
  }

  /** The stack without the overwritten rows, and with this load on top. */
  public SliceStack applyTo(SliceStack stack, long timestamp) {
    List<RowRange> kept = rangesKept();
    List<Slice> old =
        stack.slices().stream().flatMap(slice -> kept.stream().map(slice::clip)).toList();
    return new SliceStack(old)
        .push(slices.slices().stream().map(slice -> slice.withTimestamp(timestamp)).toList());
  }

  public void writeTo(ByteWriter out) {
    slices.writeTo(out.writeString(round.toString()));
    out.writeRows(overwrite);
  }

  public static PendingLoad readFrom(ByteReader in) {
    return new PendingLoad(
        Decisions.Round.parse(in.readString()), SliceStack.readFrom(in), in.readRows());
  }

  private List<RowRange> rangesKept() {
    List<RowRange> kept = new ArrayList<>();
    Bytes from = Bytes.EMPTY;
    for (RowRange removed : overwrite.ranges()) {
      kept.add(new RowRange(from, removed.start()));
      from = removed.end();
      if (from == null) {
        return kept;
      }
    }
    kept.add(RowRange.from(from));
    return kept;
  }
}
