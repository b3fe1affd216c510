package dev.ebla.bulkload.avro;

import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.avro.file.DataFileConstants;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.SeekableInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.DecoderFactory;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Whole blocks of an Avro file.
 *
 * @param before the records in the blocks before {@code start}
 */
public record AvroPortion(InputFile file, long start, long bytes, long before, long records)
    implements Portion {
  public static Contents inspect(InputFile file, InputOptions options, Configuration conf)
      throws IOException {
    try (DataFileReader<Object> reader = openFile(file, conf, new GenericDatumReader<>())) {
      List<Contents.Column> columns = new ArrayList<>();
      for (AvroSource.Part part : AvroSource.partsOf(reader)) {
        if (!options.ignores(part.name())) {
          Supplier<ColumnType> type =
              () ->
                  new AvroValue.Compiler(misfit -> {})
                      .compile(part.schema(), part.exported())
                      .type();
          columns.add(Contents.Column.typed(file, part.name(), type));
        }
      }
      return new Contents(
          columns,
          divide(file, reader.previousSync(), options.portionBytes(), conf),
          Origin.decode(reader.getMetaString(Origin.KEY)));
    }
  }

  /** Hops from block to block. The library alone would take a file cut short for a short file. */
  private static List<Portion> divide(
      InputFile file, long first, long portionBytes, Configuration conf) throws IOException {
    List<Portion> portions = new ArrayList<>();
    try (FSDataInputStream in = file.open(conf)) {
      BinaryDecoder counts = DecoderFactory.get().directBinaryDecoder(in, null);
      long start = first;
      long before = 0;
      long records = 0;
      for (long at = first; at < file.length(); ) {
        in.seek(at);
        long count = counts.readLong();
        long bytes = counts.readLong();
        if (count < 0
            || bytes < 0
            || bytes > file.length() - in.getPos() - DataFileConstants.SYNC_SIZE) {
          throw file.failure("it is cut short or damaged, in the block at byte " + at);
        }
        boolean empty = count == 0;
        long end = in.getPos() + bytes + DataFileConstants.SYNC_SIZE;
        records += count;
        // The library stops at an empty block, so one may only end a portion.
        if (empty || end - start >= portionBytes || end == file.length()) {
          if (records > 0) {
            portions.add(new AvroPortion(file, start, end - start, before, records));
          }
          start = end;
          before += records;
          records = 0;
        }
        at = end;
      }
    }
    return portions;
  }

  static <T> DataFileReader<T> openFile(InputFile file, Configuration conf, DatumReader<T> records)
      throws IOException {
    FSDataInputStream in = file.open(conf);
    try {
      return new DataFileReader<>(new Input(in, file.length()), records);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }

  @Override
  public Survey survey(Configuration conf, Set<String> typed, boolean strict, Meter meter) {
    meter.add(bytes, records);
    return Survey.ofTyped(records);
  }

  @Override
  public RecordSource open(Configuration conf, List<Field> fields) throws IOException {
    return new AvroSource(this, conf, fields);
  }

  /** Hadoop's own adapter is for the copy of Avro that it shades. */
  private record Input(FSDataInputStream in, long length) implements SeekableInput {
    @Override
    public void seek(long position) throws IOException {
      in.seek(position);
    }

    @Override
    public long tell() throws IOException {
      return in.getPos();
    }

    @Override
    public int read(byte[] bytes, int offset, int count) throws IOException {
      return in.read(bytes, offset, count);
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }
}
