package dev.ebla.cli.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.model.Bytes;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The command's one escape: {@code \xNN} stands for a byte. Any other backslash stands for itself,
 * so ordinary text is typed and shown as it is.
 */
public final class Escapes {
  /** Controls, the marks that reorder text, and the sign that an argument was not UTF-8. */
  public static final String UNSAFE =
      "[\\x00-\\x1F\\x7F-\\x9F\\u2028-\\u202E\\u2066-\\u2069\\uFFFD]";

  private static final Pattern ESCAPE = Pattern.compile("\\\\x(\\p{XDigit}{2})");
  private static final Pattern UNSAFE_ON_ONE_LINE = Pattern.compile(UNSAFE);
  private static final String UNSAFE_BUT_LAYOUT = "(?![\\t\\n]|\\r\\n)" + UNSAFE;
  private static final Pattern UNSAFE_IN_TEXT = Pattern.compile(UNSAFE_BUT_LAYOUT);
  private static final Pattern UNSAFE_IN_BYTES =
      Pattern.compile("\\\\(?=x\\p{XDigit}{2})|" + UNSAFE_BUT_LAYOUT);
  private static final HexFormat HEX = HexFormat.of().withPrefix("\\x").withUpperCase();

  private Escapes() {}

  /** The bytes that {@code text} stands for. */
  public static Bytes parse(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Matcher escape = ESCAPE.matcher(text);
    int from = 0;
    while (escape.find()) {
      bytes.writeBytes(text.substring(from, escape.start()).getBytes(UTF_8));
      bytes.write(HexFormat.fromHexDigits(escape.group(1)));
      from = escape.end();
    }
    bytes.writeBytes(text.substring(from).getBytes(UTF_8));
    return Bytes.wrap(bytes.toByteArray());
  }

  /** Text that {@link #parse} turns back into these bytes. It keeps tabs and line ends. */
  public static String format(Bytes bytes) {
    if (isPlain(bytes.sharedArray())) {
      return bytes.toUtf8();
    }
    StringBuilder text = new StringBuilder();
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer in = ByteBuffer.wrap(bytes.sharedArray());
    CharBuffer decoded = CharBuffer.allocate(bytes.size());
    while (in.hasRemaining()) {
      CoderResult result = decoder.decode(in, decoded.clear(), true);
      text.append(escape(UNSAFE_IN_BYTES, decoded.flip().toString()));
      if (result.isError()) {
        text.append(HEX.formatHex(new byte[] {in.get()}));
      }
    }
    return text.toString();
  }

  /** Escapes whatever could move a terminal's cursor or change its state. */
  public static String oneLine(String text) {
    return escape(UNSAFE_ON_ONE_LINE, text);
  }

  /** As {@link #oneLine}, but keeps tabs and line ends. */
  public static String multiline(String text) {
    return escape(UNSAFE_IN_TEXT, text);
  }

  /** Escapes every byte of {@code text}. */
  public static String all(String text) {
    return HEX.formatHex(text.getBytes(UTF_8));
  }

  /** Whether {@code text} is printable ASCII, which most data is, and needs no closer look. */
  public static boolean isPrintableAscii(String text) {
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) < ' ' || text.charAt(i) > '~') {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlain(byte[] bytes) {
    for (byte b : bytes) {
      if (b < ' ' || b > '~' || b == '\\') {
        return false;
      }
    }
    return true;
  }

  private static String escape(Pattern unsafe, String text) {
    if (isPrintableAscii(text) && text.indexOf('\\') < 0) {
      return text;
    }
    return unsafe.matcher(text).replaceAll(match -> Matcher.quoteReplacement(all(match.group())));
  }
}
