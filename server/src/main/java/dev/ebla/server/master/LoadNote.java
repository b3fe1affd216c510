package dev.ebla.server.master;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.schema.Family;
import dev.ebla.server.coordination.LeaseId;
import java.util.List;
import java.util.Optional;

/**
 * What the lease of an attempt at a load says.
 *
 * @param loadId as the user gave it
 * @param families those that its files are written for
 */
record LoadNote(String loadId, long begunMicros, List<Family> families) {
  static Optional<LoadNote> of(MasterState master, LeaseId attempt) {
    return master
        .leases()
        .noteOf(attempt)
        .filter(note -> attempt.kind() == LeaseId.Kind.LOAD)
        .map(note -> new ByteReader(note.sharedArray()))
        .map(in ->
            new LoadNote(in.readString(), in.readVarint(), in.readList(() -> Family.readFrom(in))));
  }

  Bytes encode() {
    ByteWriter out = new ByteWriter().writeString(loadId).writeVarint(begunMicros);
    out.writeVarint(families.size());
    families.forEach(family -> family.writeTo(out));
    return out.toBytes();
  }
}
