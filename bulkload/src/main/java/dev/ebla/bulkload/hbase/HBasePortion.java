package dev.ebla.bulkload.hbase;

import static java.util.Objects.requireNonNull;

import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.bulkload.value.Guess;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.Field;
import dev.ebla.storage.vector.Values;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;

/** One file of an export, which is one region's cells, in order. */
public record HBasePortion(InputFile file) implements Portion {
  public static Contents inspect(InputFile file, Configuration conf) throws IOException {
    new HBaseSource(file, conf).close();
    return new Contents(
        CellRecords.FIELDS.stream().map(f -> new Contents.Column(f.name(), f.type())).toList(),
        List.of(new HBasePortion(file)),
        new Origin(Bytes.EMPTY, true));
  }

  @Override
  public long bytes() {
    return file.length();
  }

  @Override
  public String unit() {
    return "cell";
  }

  /** The survey's columns are the families. */
  @Override
  public Survey survey(Configuration conf, Set<String> typed, boolean strict, Meter meter)
      throws IOException {
    Map<String, Guess> families = new TreeMap<>();
    long cells = 0;
    long told = 0;
    try (HBaseSource source = new HBaseSource(file, conf)) {
      for (Records records = source.next(); records != null; records = source.next()) {
        Values names = requireNonNull(records.column(CellRecords.FAMILY)).values();
        for (int i = 0; i < records.count(); i++) {
          families.computeIfAbsent(names.bytes(i).toUtf8(), name -> new Guess());
        }
        cells += records.count();
        meter.add(source.bytesRead() - told, records.count());
        told = source.bytesRead();
      }
    }
    return new Survey(cells, families, false);
  }

  @Override
  public RecordSource open(Configuration conf, List<Field> fields) throws IOException {
    return new HBaseSource(file, conf);
  }
}
