package dev.ebla.benchmarks.input;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;

/**
 * Sparse rows with binary keys and qualifiers, two families, up to three versions and empty values.
 */
public final class VersionedCells {
  public static final int USUAL_ROWS = 20_000;
  public static final List<String> FAMILIES = List.of("a", "b");

  /** Where on HDFS HBase's export of them goes. */
  public static final String EXPORT = "/export";

  private static final HexFormat HEX = HexFormat.of();
  private static final long FIRST_MILLIS = 1_700_000_000_000L;

  /** Bytes are in hex, so that cells can be compared. */
  public record Cell(String row, String family, String qualifier, long millis, String value) {}

  private VersionedCells() {}

  /**
   * The cells of row {@code number} of {@code rows}. Rows, and their cells, come in a scan's order.
   */
  public static List<Cell> row(int number, int rows) {
    Random random = new Random(number * 0x9E3779B97F4A7C15L);
    int spread = (int) (((long) number << Integer.SIZE) / rows);
    String key = HEX.formatHex(ByteBuffer.allocate(Integer.BYTES).putInt(spread).array());
    List<Cell> cells = new ArrayList<>();
    for (String family : FAMILIES) {
      for (int column = random.nextInt(100); column < 256; column += 1 + random.nextInt(200)) {
        String qualifier = column == 0 ? "" : HEX.toHexDigits((byte) column);
        for (int version = random.nextInt(3); version >= 0; version--) {
          byte[] value = new byte[random.nextInt(40)];
          random.nextBytes(value);
          long millis = FIRST_MILLIS + 1000L * version + random.nextInt(1000);
          cells.add(new Cell(key, family, qualifier, millis, HEX.formatHex(value)));
        }
      }
    }
    return cells;
  }
}
