package dev.ebla.cli.sql;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.cli.command.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;

/** Reads a file of statements as editors save them: UTF-8 or marked UTF-16, with any line ends. */
final class SqlScripts {
  private static final int MOST_MEGABYTES = 64;

  private SqlScripts() {}

  static String read(InputStream source, String name) {
    try {
      BOMInputStream in =
          BOMInputStream.builder()
              .setInputStream(source)
              .setByteOrderMarks(
                  ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
              .get();
      Charset charset = Charset.forName(requireNonNullElse(in.getBOMCharsetName(), "UTF-8"));
      byte[] bytes = in.readNBytes(MOST_MEGABYTES << 20);
      if (in.read() >= 0) {
        throw new CommandException(
            name + " is above the limit of " + MOST_MEGABYTES + " MB; divide it into several");
      }
      return charset.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replace("\r\n", "\n");
    } catch (CharacterCodingException e) {
      throw new CommandException(name + " is not UTF-8 text; unpack it, or save it as UTF-8", e);
    } catch (IOException e) {
      throw new CommandException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }
}
