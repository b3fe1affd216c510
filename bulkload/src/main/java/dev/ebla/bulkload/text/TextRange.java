package dev.ebla.bulkload.text;

import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.value.TextParser;
import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * Whole records of a file of text.
 *
 * @param firstLine the number of the line at {@code start}, counted from 1
 */
record TextRange(InputFile file, long start, long end, long firstLine) implements Serializable {
  /** A longer record is most likely a quote left open, and would fill the heap. */
  static final int LONGEST_RECORD =
      (int) Math.min(512 << 20, Runtime.getRuntime().maxMemory() / 32);

  /** The range as characters, and the bytes of the file that they came from. */
  record Opened(Reader reader, BoundedInputStream raw, Charset charset) implements Closeable {
    @Override
    public void close() throws IOException {
      reader.close();
    }
  }

  static TextRange whole(InputFile file) {
    return new TextRange(file, 0, file.length(), 1);
  }

  /** A byte order mark overrides the encoding. */
  Opened open(Configuration conf, String encoding) throws IOException {
    FSDataInputStream in = file.open(conf);
    try {
      in.seek(start);
      BoundedInputStream raw =
          BoundedInputStream.builder().setInputStream(in).setMaxCount(end - start).get();
      InputStream bytes = file.packing().unpack(new BufferedInputStream(raw, 256 << 10));
      Charset charset = Charset.forName(encoding);
      if (start == 0) {
        BOMInputStream marked =
            BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(
                    ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        charset = marked.hasBOM() ? Charset.forName(marked.getBOMCharsetName()) : charset;
        bytes = marked;
      }
      CharsetDecoder decoder =
          charset
              .newDecoder()
              .onMalformedInput(CodingErrorAction.REPLACE)
              .onUnmappableCharacter(CodingErrorAction.REPLACE)
              .replaceWith(String.valueOf(TextParser.UNDECODABLE));
      return new Opened(new InputStreamReader(bytes, decoder), raw, charset);
    } catch (IOException | RuntimeException e) {
      in.close();
      throw e;
    }
  }
}
