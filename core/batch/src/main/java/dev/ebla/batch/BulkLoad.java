package dev.ebla.batch;

import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.MutationWriter;
import dev.ebla.client.EblaClient;
import dev.ebla.model.RowMutation;
import dev.ebla.model.schema.TableDescriptor;
import java.io.Closeable;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;

/**
 * A load from one thread: it takes mutations in any order and bounded memory, writes them as
 * SSTables, and applies all of them or none. Closing it before {@link #commit} changes nothing.
 *
 * <pre>{@code
 * try (BulkLoad load = BulkLoad.begin(client, "pages", conf, LoadOptions.upsert())) {
 *   load.add(mutation);
 *   load.commit();
 * }
 * }</pre>
 */
public final class BulkLoad implements Closeable {
  private final Load load;
  private final MutationWriter writer;

  private BulkLoad(Load load, Configuration conf) {
    this.load = load;
    this.writer = new MutationWriter(load.plan(), conf, MutationWriter.DEFAULT_MEMORY);
  }

  /**
   * @param conf the settings for the cluster's file system
   */
  public static BulkLoad begin(
      EblaClient client, String table, Configuration conf, LoadOptions options) {
    return new BulkLoad(Load.begin(client, table, options), conf);
  }

  public TableDescriptor table() {
    return load.plan().table();
  }

  /** Mutations of one row apply in the order in which they are added. */
  public void add(RowMutation mutation) throws IOException {
    writer.add(mutation);
  }

  /** Returns false, having changed nothing, if another load has committed this one's id. */
  public boolean commit() throws IOException {
    return load.commit(writer.finish());
  }

  @Override
  public void close() throws IOException {
    try (load) {
      writer.close();
    }
  }
}
