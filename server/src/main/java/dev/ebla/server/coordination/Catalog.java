package dev.ebla.server.coordination;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.protocol.MetadataRows;
import java.util.List;
import java.util.Optional;

/** The tables. One is visible from the write that gives it its name to the one that takes it. */
public final class Catalog {
  /** Stored by ordinal. The next master removes a table that is not live. */
  public enum State {
    CREATING,
    LIVE,
    DROPPED
  }

  /** A table, and the id of the request that created it. */
  public record Listing(TableDescriptor table, State state, String requestId) {
    @SuppressWarnings("EnumOrdinal")
    private void writeTo(ByteWriter out) {
      out.writeBytes(Bytes.wrap(SchemaCodec.encode(table)));
      out.writeByte(state.ordinal()).writeString(requestId);
    }

    @SuppressWarnings("EnumOrdinal")
    private static Listing readFrom(ByteReader in) {
      return new Listing(
          SchemaCodec.decode(in.readBytes().sharedArray()),
          State.values()[in.readVarint(State.values().length - 1)],
          in.readString());
    }
  }

  private final Zk zk;

  public Catalog(Zk zk) {
    this.zk = zk;
  }

  public List<String> names() {
    zk.catchUp();
    return zk.children(Zk.NAMES);
  }

  public Optional<Listing> byName(String name) {
    Names.check("table", name);
    zk.catchUp();
    return zk.read(Zk.NAMES + "/" + name).flatMap(node -> byId(node.fields().readVarint()));
  }

  public Optional<Listing> byId(long id) {
    return zk.read(node(id)).map(node -> Listing.readFrom(node.fields()));
  }

  public TableDescriptor requireLive(long id) {
    return byId(id)
        .filter(listing -> listing.state() == State.LIVE)
        .orElseThrow(() -> new EblaException(Code.NOT_FOUND, "the table has been dropped"))
        .table();
  }

  /** In every state. */
  public List<Listing> all() {
    return zk.children(Zk.TABLES).stream()
        .flatMap(id -> byId(Long.parseLong(id)).stream())
        .toList();
  }

  public long newId() {
    return MetadataRows.METADATA.id() + zk.increment(Zk.TABLES);
  }

  public void beginCreating(TableDescriptor table, String requestId) {
    Listing listing = new Listing(table, State.CREATING, requestId);
    if (!zk.change().create(node(table.id()), listing::writeTo).commit()) {
      throw new IllegalStateException("table id " + table.id() + " was given out twice");
    }
  }

  /** False if the name is taken. */
  public boolean publish(TableDescriptor table, String requestId) {
    return setState(table, State.LIVE, requestId)
        .create(Zk.NAMES + "/" + table.name(), out -> out.writeVarint(table.id()))
        .commit();
  }

  public void drop(TableDescriptor table) {
    setState(table, State.DROPPED, "")
        .delete(Zk.NAMES + "/" + table.name(), Zk.ANY_VERSION)
        .commit();
  }

  /** Forgets a table that has no name and no tablets left. */
  public void remove(long id) {
    zk.change().delete(node(id), Zk.ANY_VERSION).commit();
  }

  private Zk.Change setState(TableDescriptor table, State state, String requestId) {
    return zk.change()
        .set(node(table.id()), Zk.ANY_VERSION, new Listing(table, state, requestId)::writeTo);
  }

  private static String node(long id) {
    return Zk.TABLES + "/" + id;
  }
}
