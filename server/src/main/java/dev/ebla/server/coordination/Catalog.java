package dev.ebla.server.coordination;

import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import dev.ebla.model.codec.SchemaCodec;
import dev.ebla.model.schema.Names;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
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
    return zk.children(Zk.NAMES).stream().filter(name -> !Names.isStaged(name)).toList();
  }

  /** The table as it is now, which {@code known} may not show yet. */
  public TableDescriptor latest(TableDescriptor known) {
    if (MetadataRows.isSystem(known.id())) {
      return known;
    }
    zk.catchUp();
    return byId(known.id()).map(Listing::table).orElse(known);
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

  /**
   * Gives a table another name, and drops {@code replaced}, which has it, in the same write. False
   * if none is given and the name is taken.
   */
  public boolean rename(Listing listing, String name, Optional<TableDescriptor> replaced) {
    TableDescriptor table = listing.table();
    Zk.Change change =
        setState(
                new TableDescriptor(table.id(), name, table.schema()),
                State.LIVE,
                listing.requestId())
            .delete(Zk.NAMES + "/" + table.name(), Zk.ANY_VERSION);
    replaced.ifPresent(old ->
        change
            .set(node(old.id()), Zk.ANY_VERSION, new Listing(old, State.DROPPED, "")::writeTo)
            .delete(Zk.NAMES + "/" + name, Zk.ANY_VERSION));
    return change.create(Zk.NAMES + "/" + name, out -> out.writeVarint(table.id())).commit();
  }

  /** The write, yet to be committed, that gives a live table a new schema. */
  public Zk.Change setSchema(long id, TableSchema schema) {
    Listing listing = byId(id).orElseThrow();
    TableDescriptor table = new TableDescriptor(id, listing.table().name(), schema);
    return setState(table, listing.state(), listing.requestId());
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
