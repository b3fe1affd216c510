package dev.ebla.client.internal;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.common.io.Closeables;
import com.google.protobuf.ByteString;
import dev.ebla.client.EblaException;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.protocol.Packing;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A page's chunks, first in and first out. It is filled by one thread, and then read by one. */
final class Chunks implements AutoCloseable {
  private final long memoryBytes;
  private final Queue<ByteString> inMemory = new ArrayDeque<>();
  private final Queue<Integer> sizesOnDisk = new ArrayDeque<>();
  private @Nullable FileChannel file;
  private long bytes;
  private long readPosition;

  /** What comes after {@code memoryBytes} goes to a private temporary file. */
  Chunks(long memoryBytes) {
    this.memoryBytes = memoryBytes;
  }

  void add(ByteString chunk) {
    bytes += chunk.size();
    if (bytes <= memoryBytes) {
      inMemory.add(chunk);
      return;
    }
    try {
      if (file == null) {
        file =
            FileChannel.open(Files.createTempFile("ebla-row", null), READ, WRITE, DELETE_ON_CLOSE);
      }
      chunk.writeTo(Channels.newOutputStream(file));
      sizesOnDisk.add(chunk.size());
    } catch (IOException e) {
      throw failed(e);
    }
  }

  boolean isEmpty() {
    return inMemory.isEmpty() && sizesOnDisk.isEmpty();
  }

  ByteReader take() {
    if (!inMemory.isEmpty()) {
      return Packing.reader(inMemory.remove());
    }
    byte[] chunk = new byte[sizesOnDisk.element()];
    try {
      ByteStreams.readFully(
          Channels.newInputStream(requireNonNull(file).position(readPosition)), chunk);
    } catch (IOException e) {
      throw failed(e);
    }
    readPosition += sizesOnDisk.remove();
    return new ByteReader(chunk);
  }

  @Override
  public void close() {
    inMemory.clear();
    sizesOnDisk.clear();
    try {
      Closeables.close(file, true);
    } catch (IOException e) {
      throw failed(e);
    }
  }

  private static EblaException failed(IOException cause) {
    return new EblaException(
        EblaException.Code.STORAGE, "cannot keep a wide row in java.io.tmpdir: " + cause, cause);
  }
}
