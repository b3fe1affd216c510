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
import dev.ebla.protocol.Packing;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.protocol.wire.TabletId;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is durable about a tablet. Its rows are its stack, plus the records of its owner's log
 * above the floor. A new owner flushes what it replays before it claims the tablet, so no other log
 * matters, and a tablet without an owner has no log.
 *
 * @param version grows with each write, and is what every write is conditional on. It is handed on
 *     through splits and merges, so a METADATA row never has the same one twice.
 * @param lastHost where the tablet was last served, and so where its blocks are; may be empty
 * @param clockMicros no server timestamp in the stack is later
 * @param overwrittenMicros when a load last overwrote any of its rows, or 0
 * @param dirtyMicros since when a major compaction could have had something to do, or 0
 * @param surrendered whether it is closed for good, for the next tablet to absorb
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
    long dirtyMicros,
    @Nullable PendingLoad load,
    @Nullable PendingSplit split,
    boolean surrendered) {
  private static final int FORMAT_VERSION = 1;

  public static TabletRecord empty(long tableId, RowRange range) {
    Location nowhere = new Location(range, null, "");
    return new TabletRecord(
        tableId, nowhere, 0, "", SliceStack.EMPTY, 0, 0, 0, 0, null, null, false);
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

  /** How the master and the owner name it to each other. */
  public TabletId id() {
    return TabletId.newBuilder()
        .setTableId(tableId)
        .setRange(Packing.pack(out -> out.writeRange(range())))
        .build();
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
        .map(piece ->
            empty(tableId, piece)
                .next()
                .after(version)
                .dirty(dirtyMicros)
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
    out.writeVarint(dirtyMicros);
    out.writeBoolean(load != null);
    if (load != null) {
      load.writeTo(out);
    }
    out.writeBoolean(split != null);
    if (split != null) {
      split.writeTo(out);
    }
    out.writeBoolean(surrendered);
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
        in.readVarint(),
        in.readBoolean() ? PendingLoad.readFrom(in) : null,
        in.readBoolean() ? PendingSplit.readFrom(in) : null,
        in.readBoolean());
  }

  /** The changes from one version of a record to the next. */
  public static final class Next {
    private final TabletRecord previous;
    private long lastVersion;
    private Location location;
    private SliceStack stack;
    private long floor;
    private long overwrittenMicros;
    private long dirtyMicros;
    private @Nullable PendingLoad load;
    private @Nullable PendingSplit split;
    private boolean surrendered;

    private Next(TabletRecord previous) {
      this.previous = previous;
      lastVersion = previous.version;
      location = previous.location;
      stack = previous.stack;
      floor = previous.floor;
      overwrittenMicros = previous.overwrittenMicros;
      dirtyMicros = previous.dirtyMicros;
      load = previous.load;
      split = previous.split;
      surrendered = previous.surrendered;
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

    /** Takes in the tablet that ends where this one starts. */
    public Next absorb(TabletRecord front) {
      RowRange both = new RowRange(front.range().start(), location.range().end());
      location = new Location(both, location.owner(), location.damage());
      overwrittenMicros = Math.max(overwrittenMicros, front.overwrittenMicros);
      if (front.dirtyMicros != 0 && (dirtyMicros == 0 || front.dirtyMicros < dirtyMicros)) {
        dirtyMicros = front.dirtyMicros;
      }
      return after(front.version + 1).stack(stack.push(front.stack.slices()));
    }

    public Next surrender() {
      surrendered = true;
      return this;
    }

    public Next dirty(long micros) {
      dirtyMicros = micros;
      return this;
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

    private Next after(long version) {
      lastVersion = Math.max(lastVersion, version);
      return this;
    }

    public TabletRecord at(long clockMicros) {
      ServerInfo owner = location.owner();
      return new TabletRecord(
          previous.tableId,
          location,
          lastVersion + 1,
          owner == null ? previous.lastHost : owner.host(),
          stack,
          floor,
          Math.max(previous.clockMicros, clockMicros),
          overwrittenMicros,
          dirtyMicros == 0 && !stack.equals(previous.stack) ? clockMicros : dirtyMicros,
          load,
          split,
          surrendered);
    }
  }
}
