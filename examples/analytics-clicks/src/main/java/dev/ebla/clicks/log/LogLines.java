package dev.ebla.clicks.log;

import static org.apache.commons.io.ByteOrderMark.UTF_16BE;
import static org.apache.commons.io.ByteOrderMark.UTF_16LE;

import dev.ebla.clicks.session.Hit;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.Charset;
import java.util.Objects;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;

/** The lines of a log in the Common or Combined format. */
final class LogLines implements Records {
  private final LineReader lines;
  private final LogParser parser;

  LogLines(InputStream in, @Nullable String site) throws IOException {
    BOMInputStream text =
        BOMInputStream.builder().setInputStream(in).setByteOrderMarks(UTF_16LE, UTF_16BE).get();
    String charset = Objects.requireNonNullElse(text.getBOMCharsetName(), "UTF-8");
    this.lines = new LineReader(new InputStreamReader(text, Charset.forName(charset)));
    this.parser = new LogParser(site);
  }

  @Override
  public boolean next() throws IOException {
    return lines.next();
  }

  @Override
  public Hit hit() throws UnreadableLineException {
    return parser.parse(lines.text(), lines.ended());
  }

  @Override
  public long number() {
    return lines.number();
  }

  @Override
  public String start(int length) {
    return lines.start(length);
  }

  @Override
  public String noun() {
    return "line";
  }

  @Override
  public String kind() {
    return "an access log in the Common or Combined format";
  }
}
