package dev.ebla.bulkload.input;

import static java.util.Objects.requireNonNull;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import java.io.Serializable;
import java.util.Base64;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The table that an export came from, which the export carries.
 *
 * @param encodedTable as {@link SchemaCodec} writes it; empty if the export is not Ebla's
 * @param cells whether each record is a cell, in the form of {@link CellRecords}
 */
public record Origin(Bytes encodedTable, boolean cells) implements Serializable {
  /** Its name in the metadata of Parquet and Avro files. */
  public static final String KEY = "ebla.table";

  private static final int VERSION = 1;

  public static Origin of(TableDescriptor table, boolean cells) {
    return new Origin(Bytes.wrap(SchemaCodec.encode(table)), cells);
  }

  public @Nullable TableSchema schema() {
    return encodedTable.isEmpty() ? null : SchemaCodec.decode(encodedTable.sharedArray()).schema();
  }

  /** The file's columns, in order. */
  public List<Field> fields() {
    return cells ? CellRecords.FIELDS : requireNonNull(schema()).requireTyped().fields();
  }

  public String encode() {
    ByteWriter out = new ByteWriter().writeByte(VERSION).writeBoolean(cells);
    return Base64.getEncoder().encodeToString(out.writeBytes(encodedTable).toArray());
  }

  public static @Nullable Origin decode(@Nullable String text) {
    if (text == null) {
      return null;
    }
    ByteReader in = new ByteReader(Base64.getDecoder().decode(text));
    in.expectVersion("an export", VERSION);
    boolean cells = in.readBoolean();
    return new Origin(in.readBytes(), cells);
  }
}
