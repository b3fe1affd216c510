package dev.ebla.protocol;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.CorruptDataException;
import dev.ebla.model.filter.Filter;
import dev.ebla.model.filter.Regex;
import java.util.function.Supplier;

/** A filter as a kind byte and that kind's fields, with any children after their parent. */
final class FilterCodec {
  private static final int CHAIN = 1;
  private static final int INTERLEAVE = 2;
  private static final int CONDITION = 3;
  private static final int MATCHES = 4;
  private static final int SAMPLE = 5;
  private static final int COLUMN_RANGE = 6;
  private static final int VALUE_RANGE = 7;
  private static final int VALUE_BITS = 8;
  private static final int TIME_RANGE = 9;
  private static final int VERSIONS = 10;
  private static final int CELL_LIMIT = 11;
  private static final int CELL_OFFSET = 12;
  private static final int STRIP_VALUES = 13;
  private static final int LABEL = 14;
  private static final int SINK = 15;

  private final ByteReader in;
  private int size;

  private FilterCodec(ByteReader in) {
    this.in = in;
  }

  static void write(ByteWriter out, Filter filter) {
    switch (filter) {
      case Filter.Chain unused -> out.writeByte(CHAIN).writeVarint(filter.children().size());
      case Filter.Interleave unused ->
          out.writeByte(INTERLEAVE).writeVarint(filter.children().size());
      case Filter.Condition unused -> out.writeByte(CONDITION);
      case Filter.Matches matches ->
          out.writeByte(MATCHES)
              .writeString(matches.part().name())
              .writeBytes(matches.regex().source());
      case Filter.Sample sample -> {
        out.writeByte(SAMPLE).writeFixed(Double.doubleToLongBits(sample.share()), Long.BYTES);
        out.writeSigned(sample.seed());
      }
      case Filter.ColumnRange range -> {
        out.writeByte(COLUMN_RANGE).writeString(range.family()).writeBytes(range.start());
        RequestCodec.writeOptional(out, range.end());
      }
      case Filter.ValueRange range ->
          RequestCodec.writeOptional(
              out.writeByte(VALUE_RANGE).writeBytes(range.start()), range.end());
      case Filter.ValueBits bits -> out.writeByte(VALUE_BITS).writeBytes(bits.mask());
      case Filter.TimeRange range ->
          out.writeByte(TIME_RANGE).writeVarint(range.from()).writeVarint(range.to());
      case Filter.Versions versions -> out.writeByte(VERSIONS).writeVarint(versions.count());
      case Filter.CellLimit limit -> out.writeByte(CELL_LIMIT).writeVarint(limit.count());
      case Filter.CellOffset offset -> out.writeByte(CELL_OFFSET).writeVarint(offset.count());
      case Filter.StripValues unused -> out.writeByte(STRIP_VALUES);
      case Filter.Label label -> out.writeByte(LABEL).writeString(label.label());
      default -> out.writeByte(SINK);
    }
    filter.children().forEach(child -> write(out, child));
  }

  /** Stops as soon as the filter passes a limit, so it neither recurses nor compiles for long. */
  static Filter read(ByteReader in) {
    return new FilterCodec(in).readAt(1);
  }

  private Filter readAt(int depth) {
    Filter.checkLimits(depth, size);
    Supplier<Filter> child = () -> readAt(depth + 1);
    int kind = in.readByte();
    Filter filter =
        switch (kind) {
          case CHAIN -> new Filter.Chain(in.readList(child));
          case INTERLEAVE -> new Filter.Interleave(in.readList(child));
          case CONDITION -> new Filter.Condition(child.get(), child.get(), child.get());
          case MATCHES ->
              new Filter.Matches(Filter.Part.valueOf(in.readString()), new Regex(in.readBytes()));
          case SAMPLE ->
              new Filter.Sample(
                  Double.longBitsToDouble(in.readFixed(Long.BYTES)), (int) in.readSigned());
          case COLUMN_RANGE ->
              new Filter.ColumnRange(
                  in.readString(), in.readBytes(), RequestCodec.readOptional(in));
          case VALUE_RANGE -> new Filter.ValueRange(in.readBytes(), RequestCodec.readOptional(in));
          case VALUE_BITS -> new Filter.ValueBits(in.readBytes());
          case TIME_RANGE -> new Filter.TimeRange(in.readVarint(), in.readVarint());
          case VERSIONS -> new Filter.Versions(in.readInt());
          case CELL_LIMIT -> new Filter.CellLimit(in.readInt());
          case CELL_OFFSET -> new Filter.CellOffset(in.readInt());
          case STRIP_VALUES -> new Filter.StripValues();
          case LABEL -> new Filter.Label(in.readString());
          case SINK -> new Filter.Sink();
          default -> throw new CorruptDataException("unknown kind of filter " + kind);
        };
    size += filter.ownSize();
    return filter;
  }
}
