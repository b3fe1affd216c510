package dev.ebla.server.metadata;

import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.Decisions;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.storage.entry.Entry;
import java.util.List;

/** A tablet's share of a load, an alter or a restore whose round may not have been decided. */
public record PendingLoad(Decisions.Round round, SliceStack slices, RowSet overwrite) {
  public PendingLoad clip(RowRange tablet) {
    return new PendingLoad(round, slices.clip(tablet), overwrite.intersect(tablet));
  }

  /** Whether the decision also gives the table a new schema. Every tablet then takes part. */
  public boolean changesSchema() {
    return round.attempt().kind() != LeaseId.Kind.LOAD;
  }

  /** The stack without the overwritten rows and the groups that are gone, and with this on top. */
  public SliceStack applyTo(SliceStack stack, TableSchema schema, long timestamp) {
    List<Slice> kept =
        stack.without(overwrite).slices().stream()
            .filter(slice -> schema.groups().stream().anyMatch(g -> g.id() == slice.groupId()))
            .toList();
    return new SliceStack(kept)
        .push(slices.slices().stream().map(slice -> stamp(slice, timestamp)).toList());
  }

  public void writeTo(ByteWriter out) {
    slices.writeTo(out.writeString(round.toString()));
    out.writeRows(overwrite);
  }

  public static PendingLoad readFrom(ByteReader in) {
    return new PendingLoad(
        Decisions.Round.parse(in.readString()), SliceStack.readFrom(in), in.readRows());
  }

  /** A slice of a snapshot keeps the timestamp that its own load gave it. */
  private Slice stamp(Slice slice, long timestamp) {
    boolean hasNone = slice.timestamp() == 0 || slice.timestamp() == Entry.UNSTAMPED;
    return hasNone && !changesSchema() ? slice.withTimestamp(timestamp) : slice;
  }
}
