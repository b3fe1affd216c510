package dev.ebla.mapreduce;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.RequestCodec;
import java.util.List;

/**
 * What a job reads of one table.
 *
 * @param table as it was when the job was set up
 * @param snapshot the name of the snapshot to read; empty for one taken when the job is submitted
 * @param since the name of an earlier snapshot, if only changes are read; otherwise empty
 * @param fields those of a typed table that Avro records have
 */
record TableInput(
    TableDescriptor table,
    String snapshot,
    String since,
    RowSet rows,
    Selection selection,
    List<String> fields) {

  boolean readsChanges() {
    return !since.isEmpty();
  }

  void writeTo(ByteWriter out) {
    out.writeBytes(Bytes.wrap(SchemaCodec.encode(table)));
    out.writeString(snapshot).writeString(since).writeRows(rows);
    RequestCodec.writeSelection(out, selection);
    out.writeVarint(fields.size());
    fields.forEach(out::writeString);
  }

  static TableInput readFrom(ByteReader in) {
    return new TableInput(
        SchemaCodec.decode(in.readBytes().sharedArray()),
        in.readString(),
        in.readString(),
        in.readRows(),
        RequestCodec.readSelection(in),
        in.readList(in::readString));
  }
}
