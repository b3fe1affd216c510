package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import org.jspecify.annotations.Nullable;

/**
 * The three levels. The root tablet has a row for each tablet of METADATA, and METADATA for each
 * tablet of users' tables. Both key their rows so that a table's tablets sort by end row:
 *
 * <pre>
 * table id (8 bytes)  00  end row   a tablet
 * table id            01            the table's last tablet
 * table id            02  load key  a committed load
 * </pre>
 */
public final class MetadataRows {
  /** The family whose one cell, with an empty qualifier, is a {@link Location}. */
  public static final String LOCATION = "location";

  /** The family that only servers read. */
  public static final String STATE = "state";

  /** A tablet's event log: a column for each kind of event, whose versions are lines of text. */
  public static final String EVENTS = "events";

  private static final int EVENTS_OF_A_KIND = 8;

  private static final TableSchema SCHEMA =
      TableSchema.builder()
          .family(LOCATION, new GcRule.MaxVersions(1))
          .family(STATE, new GcRule.MaxVersions(1))
          .family(EVENTS, new GcRule.MaxVersions(EVENTS_OF_A_KIND), EVENTS)
          .group(
              LocalityGroup.DEFAULT,
              StorageOptions.ROWS.withCodec(StorageOptions.Codec.NONE).withInMemory(true))
          .build();

  public static final TableDescriptor ROOT = new TableDescriptor(0, "ROOT", SCHEMA);
  public static final TableDescriptor METADATA = new TableDescriptor(1, "METADATA", SCHEMA);

  private static final int TABLET = 0;
  private static final int LAST_TABLET = 1;
  private static final int LOAD = 2;

  private MetadataRows() {}

  public static boolean isSystem(long tableId) {
    return tableId <= METADATA.id();
  }

  /** The table that holds the rows of this table's tablets. The root's own is in ZooKeeper. */
  public static TableDescriptor parentOf(long tableId) {
    return tableId == METADATA.id() ? ROOT : METADATA;
  }

  public static Bytes tabletKey(long tableId, @Nullable Bytes end) {
    return end == null ? key(tableId, LAST_TABLET, Bytes.EMPTY) : key(tableId, TABLET, end);
  }

  /** The rows of the tablet that holds {@code row}, and of the table's later tablets. */
  public static RowRange tabletsFrom(long tableId, Bytes row) {
    return new RowRange(tabletKey(tableId, row).successor(), loadKey(tableId, Bytes.EMPTY));
  }

  public static Bytes loadKey(long tableId, Bytes load) {
    return key(tableId, LOAD, load);
  }

  private static Bytes key(long tableId, int kind, Bytes rest) {
    return new ByteWriter().writeFixed(tableId, Long.BYTES).writeByte(kind).toBytes().concat(rest);
  }
}
