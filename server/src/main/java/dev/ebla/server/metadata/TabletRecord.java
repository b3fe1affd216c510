package dev.ebla.server.metadata;

import static java.util.Objects.requireNonNull;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.Location;
import dev.ebla.protocol.MetadataRows;
import dev.ebla.protocol.ServerInfo;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is durable about a tablet. Its rows are its stack, plus the records of its owner's log
 * above the floor. A new owner flushes what it replays before it claims the tablet, so no other log
 * matters, and a tablet without an owner has no log.
 *
 * @param version grows with each write, and is what every write is conditional on
 * @param lastHost where the tablet was last served, and so where its blocks are; may be empty
 * @param clockMicros no server timestamp in the stack is later
 * @param overwrittenMicros when a load last overwrote any of its rows, or 0
 */
public record TabletRecord(
    long tableId,
    Location location,
    long version,
    String lastHost,
    SliceStack stack,
    long floor,
    long clockMicros,
    long overwrittenMicros,
    @Nullable PendingLoad load,
    @Nullable PendingSplit split) {
  private static final int FORMAT_VERSION = 1;

  public static TabletRecord empty(long tableId, RowRange range) {
    Location nowhere = new Location(range, null, "");
    return new TabletRecord(tableId, nowhere, 0, "", SliceStack.EMPTY, 0, 0, 0, null, null);
  }

  public RowRange range() {
    return location.range();
  }

  public @Nullable ServerInfo owner() {
    return location.owner();
  }

  public boolean isServedBy(Set<String> serverIds) {
    ServerInfo owner = owner();
    return owner != null && serverIds.contains(owner.id());
  }

  public boolean isDamaged() {
    return !location.damage().isEmpty();
  }

  /** The key of its row, which a split leaves to the last piece. */
  public Bytes key() {
    return MetadataRows.tabletKey(tableId, range().end());
  }

  /** Every slice that it refers to, pending ones included. */
  public List<Slice> allSlices() {
    return stack
        .push(load == null ? List.of() : load.slices().slices())
        .push(split == null ? List.of() : split.stack().slices())
        .slices();
  }

  /** The first records of the pieces that a pending split cut off. */
  public List<TabletRecord> splitPieces() {
    PendingSplit pending = requireNonNull(split);
    return pending.pieces().stream()
        .map(
            piece ->
                empty(tableId, piece)
                    .next()
                    .stack(pending.stack().clip(piece))
                    .overwritten(overwrittenMicros)
                    .at(clockMicros))
        .toList();
  }

  /** Starts the record that follows this one. */
  public Next next() {
    return new Next(this);
  }

  public void writeTo(ByteWriter out) {
    location.writeTo(out);
    writeState(out);
  }

  public static TabletRecord readFrom(ByteReader in) {
    return readState(Location.readFrom(in), in);
  }

  @Override
  public String toString() {
    return "tablet " + range() + " of table " + tableId;
  }

  void writeState(ByteWriter out) {
    out.writeByte(FORMAT_VERSION).writeVarint(tableId).writeVarint(version).writeString(lastHost);
    stack.writeTo(out);
    out.writeVarint(floor).writeVarint(clockMicros).writeVarint(overwrittenMicros);
    out.writeBoolean(load != null);
    if (load != null) {
      load.writeTo(out);
    }
    out.writeBoolean(split != null);
    if (split != null) {
      split.writeTo(out);
    }
  }

  static TabletRecord readState(Location location, ByteReader in) {
    in.expectVersion("a tablet's record", FORMAT_VERSION);
    return new TabletRecord(
        in.readVarint(),
        location,
        in.readVarint(),
        in.readString(),
        SliceStack.readFrom(in),
        in.readVarint(),
        in.readVarint(),
        in.readVarint(),
        in.readBoolean() ? PendingLoad.readFrom(in) : null,
        in.readBoolean() ? PendingSplit.readFrom(in) : null);
  }

  /** The changes from one version of a record to the next. */
  public static final class Next {
    private final TabletRecord previous;
    private Location location;
    private SliceStack stack;
    private long floor;
    private long overwrittenMicros;
    private @Nullable PendingLoad load;
    private @Nullable PendingSplit split;

    private Next(TabletRecord previous) {
      this.previous = previous;
      location = previous.location;
      stack = previous.stack;
      floor = previous.floor;
      overwrittenMicros = previous.overwrittenMicros;
      load = previous.load;
      split = previous.split;
    }

    public Next owner(@Nullable ServerInfo owner) {
      location = new Location(location.range(), owner, "");
      return this;
    }

    public Next damage(String damage) {
      location = new Location(location.range(), location.owner(), damage);
      return this;
    }

    public Next narrow(RowRange range) {
      location = new Location(range, location.owner(), location.damage());
      return stack(stack.clip(range));
    }

    public Next stack(SliceStack newStack) {
      stack = newStack;
      return this;
    }

    public Next floor(long sequence) {
      floor = sequence;
      return this;
    }

    public Next overwritten(long micros) {
      overwrittenMicros = micros;
      return this;
    }

    public Next load(@Nullable PendingLoad pending) {
      load = pending;
      return this;
    }

    public Next split(@Nullable PendingSplit pending) {
      split = pending;
      return this;
    }

    public TabletRecord at(long clockMicros) {
      ServerInfo owner = location.owner();
      return new TabletRecord(
          previous.tableId,
          location,
          previous.version + 1,
          owner == null ? previous.lastHost : owner.host(),
          stack,
          floor,
          Math.max(previous.clockMicros, clockMicros),
          overwrittenMicros,
          load,
          split);
    }
  }
}
