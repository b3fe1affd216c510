package dev.ebla.storage.sstable;

import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.entry.Entry;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** A new SSTable on a file system. Closing it before {@link #finish} removes the file. */
final class SSTableOutput implements Closeable {
  private final FileSystem fs;
  private final Path path;
  private final String file;
  private final int groupId;
  private final FSDataOutputStream out;
  private final SSTableWriter writer;
  private boolean finished;

  SSTableOutput(FileSystem fs, Path root, NewFile target, TableSchema schema, LocalityGroup group)
      throws IOException {
    this.fs = fs;
    this.file = target.file();
    this.path = new Path(root, file);
    this.groupId = group.id();
    if (fs instanceof DistributedFileSystem hdfs) {
      // Without syncBlock, hsync would reach the disk for the file's last HDFS block alone.
      DistributedFileSystem.HdfsDataOutputStreamBuilder builder =
          hdfs.createFile(path).recursive().overwrite(false).syncBlock();
      if (!target.favoredNodes().isEmpty()) {
        builder = builder.favoredNodes(target.favoredNodes().toArray(new InetSocketAddress[0]));
      }
      this.out = builder.build();
    } else {
      this.out = fs.create(path, false);
    }
    this.writer = new SSTableWriter(out, schema, group.options());
  }

  SSTableWriter writer() {
    return writer;
  }

  /**
   * Completes the file, and returns a slice of all its rows.
   *
   * @param durable whether to sync it; a scratch file needs no sync
   */
  Slice finish(boolean durable) throws IOException {
    writer.finish();
    if (durable) {
      out.hsync();
    }
    out.close();
    finished = true;
    return new Slice(groupId, file, writer.bytes(), writer.range(), Entry.UNSTAMPED);
  }

  @Override
  public void close() throws IOException {
    if (!finished) {
      try {
        out.close();
      } finally {
        fs.delete(path, false);
      }
    }
  }
}
