package dev.ebla.batch.read;

import dev.ebla.batch.lease.Lease;
import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.RowPacker;
import dev.ebla.protocol.RowUnpacker;
import dev.ebla.storage.entry.RowEdit;
import dev.ebla.storage.memtable.Memtable;
import dev.ebla.storage.merge.TabletView;
import dev.ebla.storage.sstable.SSTableStore;
import java.net.URI;
import java.time.Clock;
import java.util.List;

/**
 * One task's share of a snapshot, with all that it needs to read it.
 *
 * @param nowMicros the time at which the families' rules apply
 * @param host the tablet server's host, where the task should run
 * @param bytes about the stored bytes to read
 * @param pieces in key order
 */
public record Split(
    Lease lease,
    URI root,
    TableDescriptor table,
    long nowMicros,
    String host,
    long bytes,
    List<Piece> pieces) {
  private static final int VERSION = 1;

  /** Rows of one tablet, or else a few that were fetched at planning. */
  public record Piece(RowSet rows, SliceStack stack, List<Row> fetched) {
    public Piece(RowSet rows, SliceStack stack) {
      this(rows, stack, List.of());
    }
  }

  /** What a task that may read the files scans for the piece's rows. */
  public TabletView view(Piece piece, SSTableStore store) {
    TableSchema schema = table.schema();
    Memtable memtable = new Memtable();
    for (Row row : piece.fetched()) {
      List<Mutation> cells =
          row.cells().stream()
              .<Mutation>map(cell ->
                  new Mutation.SetCell(
                      cell.family(), cell.qualifier(), cell.timestamp(), cell.value()))
              .toList();
      memtable.apply(
          RowEdit.of(schema, new RowMutation(row.key(), cells, schema.typed() != null), nowMicros));
    }
    return new TabletView(
        schema,
        piece.fetched().isEmpty() ? List.of() : List.of(memtable),
        piece.stack(),
        store,
        nowMicros);
  }

  public byte[] encode() {
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    lease.writeTo(out);
    out.writeString(root.toString()).writeBytes(Bytes.wrap(SchemaCodec.encode(table)));
    out.writeVarint(nowMicros).writeString(host).writeVarint(bytes).writeVarint(pieces.size());
    for (Piece piece : pieces) {
      piece.stack().writeTo(out.writeRows(piece.rows()));
      RowPacker packer = new RowPacker();
      for (Row row : piece.fetched()) {
        packer.startRow(row.key());
        row.cells().forEach(packer::add);
      }
      out.writeBytes(packer.take().toBytes());
    }
    return out.toArray();
  }

  public static Split decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    in.expectVersion("a split", VERSION);
    return new Split(
        Lease.readFrom(in, Clock.systemUTC()),
        URI.create(in.readString()),
        SchemaCodec.decode(in.readBytes().sharedArray()),
        in.readVarint(),
        in.readString(),
        in.readVarint(),
        in.readList(
            () -> new Piece(in.readRows(), SliceStack.readFrom(in), unpack(in.readBytes()))));
  }

  private static List<Row> unpack(Bytes rows) {
    return new RowUnpacker().add(new ByteReader(rows.sharedArray())).finish();
  }
}
