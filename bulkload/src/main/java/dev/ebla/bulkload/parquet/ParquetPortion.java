package dev.ebla.bulkload.parquet;

import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.RecordSource;
import dev.ebla.bulkload.input.Records;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.schema.Type;

/**
 * Whole row groups of a Parquet file.
 *
 * @param before the records in the groups before the first
 */
public record ParquetPortion(InputFile file, int firstGroup, long bytes, long before, long records)
    implements Portion {
  public static Contents inspect(InputFile file, InputOptions options, Configuration conf)
      throws IOException {
    try (ParquetFileReader reader = openFile(file, conf)) {
      Origin origin = Origin.decode(reader.getFileMetaData().getKeyValueMetaData().get(Origin.KEY));
      List<Field> exported = origin == null ? List.of() : origin.fields();
      List<Contents.Column> columns = new ArrayList<>();
      for (Type type : reader.getFileMetaData().getSchema().getFields()) {
        int field = Records.positionOf(type.getName(), exported);
        Supplier<ColumnType> typed =
            field >= 0
                ? exported.get(field)::type
                : () -> ParquetSource.columnOf(type, null, reader).type();
        if (!options.ignores(type.getName())) {
          columns.add(Contents.Column.typed(file, type.getName(), typed));
        }
      }
      return new Contents(columns, divide(file, reader.getRowGroups(), options), origin);
    }
  }

  private static List<Portion> divide(
      InputFile file, List<BlockMetaData> groups, InputOptions options) {
    List<Portion> portions = new ArrayList<>();
    long before = 0;
    for (int next = 0; next < groups.size(); ) {
      int first = next;
      long bytes = 0;
      long records = 0;
      for (; next < groups.size() && bytes < options.portionBytes() / 4 + 1; next++) {
        bytes += groups.get(next).getCompressedSize();
        records += groups.get(next).getRowCount();
      }
      if (records > 0) {
        portions.add(new ParquetPortion(file, first, bytes, before, records));
      }
      before += records;
    }
    return portions;
  }

  private static ParquetFileReader openFile(InputFile file, Configuration conf) throws IOException {
    return ParquetFileReader.open(
        HadoopInputFile.fromPath(file.path(), conf),
        HadoopReadOptions.builder(conf, file.path())
            .usePageChecksumVerification()
            .withUseHadoopVectoredIo(false)
            .build());
  }

  @Override
  public Survey survey(Configuration conf, Set<String> typed, boolean strict, Meter meter) {
    meter.add(bytes, records);
    return Survey.ofTyped(records);
  }

  @Override
  public RecordSource open(Configuration conf, List<Field> fields) throws IOException {
    return new ParquetSource(this, openFile(file, conf), fields);
  }
}
