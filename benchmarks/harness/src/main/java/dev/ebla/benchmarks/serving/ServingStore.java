package dev.ebla.benchmarks.serving;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * What the paper's benchmarks need of a system: uncompressed tables of one column, whose writes are
 * acknowledged only after {@code hsync}.
 */
public interface ServingStore {
  void create(String table, List<byte[]> splits) throws Exception;

  /** Moves what the table holds in memory into files. */
  void flush(String table) throws Exception;

  Client client(String table) throws Exception;

  record Entry(byte[] key, byte[] value) {}

  /** Used by one thread. Writes return once they are acknowledged. */
  interface Client extends AutoCloseable {
    void put(Entry entry) throws IOException;

    void putAll(List<Entry> entries) throws IOException;

    ByteBuffer get(byte[] key) throws IOException;

    /** Passes on the values of the keys in [from, to), in order. */
    void scan(byte[] from, byte[] to, Consumer<ByteBuffer> values) throws IOException;

    @Override
    void close() throws IOException;
  }
}
