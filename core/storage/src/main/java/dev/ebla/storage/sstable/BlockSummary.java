package dev.ebla.storage.sstable;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.vector.Strings;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a file's index says about one block, for deciding whether to read it. */
public final class BlockSummary {
  /** The least and greatest values, as key bits or as {@link Strings#prefix}. */
  public record Bounds(long min, long max) {
    public static final Bounds ANY = new Bounds(Long.MIN_VALUE, Long.MAX_VALUE);
  }

  private final List<Track> tracks;
  private final BlockInfo info;
  private final RowRange range;

  private BlockSummary(Index index, int number) {
    tracks = index.tracks();
    info = index.blocks().get(number);
    boolean gapFollows = number + 1 < index.blocks().size() && !index.continuesRow(number + 1);
    range =
        new RowRange(
            info.firstKey(),
            gapFollows ? index.blocks().get(number + 1).firstKey() : info.lastKey().successor());
  }

  /** The blocks that may hold rows of the slice, in order. */
  public static List<BlockSummary> of(SSTableStore store, Slice slice) throws IOException {
    Index index = store.table(slice).index;
    return IntStream.range(
            index.firstBlockFrom(slice.range().start()), index.firstBlockPast(slice.range().end()))
        .mapToObj(number -> new BlockSummary(index, number))
        .toList();
  }

  /** Holds the block's rows, and reaches the next block's range, so that neighbours join. */
  public RowRange range() {
    return range;
  }

  public Bytes firstKey() {
    return info.firstKey();
  }

  public Bytes lastKey() {
    return info.lastKey();
  }

  public int rows() {
    return info.rows();
  }

  /** Of one stored part of a typed key. */
  public Bounds keyBounds(int position) {
    return boundsOf(info.stripes().get(position));
  }

  /** Of every version of a typed column; null if the block has none. */
  public @Nullable Bounds columnBounds(int family, Bytes qualifier, ColumnType type) {
    Bounds found = null;
    for (StripeInfo stripe : info.stripes()) {
      Track track = tracks.get(stripe.track());
      if (track.kind() == Track.Kind.COLUMN && holds(track, family, qualifier)) {
        return type.stored().equals(track.type()) ? boundsOf(stripe) : Bounds.ANY;
      }
      if (track.kind() == Track.Kind.REST && track.family() == family) {
        found = Bounds.ANY;
      }
    }
    return found;
  }

  /** The stored bytes of a column or, with a null qualifier, of a family. */
  public long bytesOf(int family, @Nullable Bytes qualifier) {
    return info.stripes().stream()
        .filter(stripe -> holds(tracks.get(stripe.track()), family, qualifier))
        .mapToLong(stripe -> stripe.frame().length())
        .sum();
  }

  private static boolean holds(Track track, int family, @Nullable Bytes qualifier) {
    return track.kind() != Track.Kind.KEY
        && track.family() == family
        && (qualifier == null || qualifier.equals(track.qualifier()));
  }

  private static Bounds boundsOf(StripeInfo stripe) {
    return new Bounds(stripe.min(), stripe.max());
  }
}
