package dev.ebla.model.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How a locality group's SSTables are written.
 *
 * @param blockBytes about the size of a block, the least that a lookup reads of each column
 * @param runBytes about the size of a run of blocks laid out column by column; 0 keeps each block
 *     in one piece, so that a lookup takes one read but a scan of a few columns moves them all
 * @param inMemory whether servers keep each file whole in memory from its first read on
 */
public record StorageOptions(
    int blockBytes, int runBytes, Codec codec, BloomFilter bloomFilter, boolean inMemory) {
  /** For serving whole rows. Tables of raw cells start with these. */
  public static final StorageOptions ROWS =
      new StorageOptions(64 << 10, 0, Codec.ZSTD, BloomFilter.ROW, false);

  /** For scanning some of the columns. Typed tables start with these. */
  public static final StorageOptions COLUMNS = ROWS.withRunBytes(16 << 20);

  /** General compression, applied only to the stripes where it pays. */
  public enum Codec {
    NONE,
    LZ4,
    ZSTD,
    /** Long matches across the whole block, then LZ4: for large blocks of similar large values. */
    TWO_PASS
  }

  /** What lets a get pass over an SSTable without reading it. */
  public enum BloomFilter {
    NONE,
    ROW,
    /** Also where the file has the row, but none of the columns that the get names. */
    ROW_AND_COLUMN
  }

  public StorageOptions {
    if (blockBytes < 64 || blockBytes > 16 << 20) {
      throw new IllegalArgumentException("a block takes 64 bytes to 16 MB, not " + blockBytes);
    }
    if (runBytes < 0 || runBytes > 256 << 20) {
      throw new IllegalArgumentException("a run takes 0 to 256 MB, not " + runBytes + " bytes");
    }
  }

  /** The settings by name, as {@link #with} reads them. */
  public Map<String, String> settings() {
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("layout", runBytes > 0 ? "columns" : "rows");
    settings.put("codec", word(codec));
    settings.put("block-size", blockBytes % 1024 == 0 ? blockBytes / 1024 + "k" : "" + blockBytes);
    settings.put("bloom", word(bloomFilter));
    settings.put("in-memory", word(inMemory));
    return settings;
  }

  /** Changes one of the {@link #settings}, such as {@code codec} to {@code two-pass}. */
  public StorageOptions with(String setting, String value) {
    return switch (setting) {
      case "layout" ->
          withRunBytes(
              choose(setting, value, List.of("columns", "rows")).equals("rows")
                  ? 0
                  : COLUMNS.runBytes);
      case "codec" -> withCodec(choose(setting, value, List.of(Codec.values())));
      case "block-size" -> withBlockBytes(size(value));
      case "bloom" -> withBloomFilter(choose(setting, value, List.of(BloomFilter.values())));
      case "in-memory" -> withInMemory(choose(setting, value, List.of(true, false)));
      default ->
          throw new IllegalArgumentException(
              "a locality group has no setting '"
                  + setting
                  + "'; there are "
                  + settings().keySet());
    };
  }

  private static <T> T choose(String setting, String value, List<T> choices) {
    return choices.stream()
        .filter(choice -> word(choice).equals(word(value)))
        .findFirst()
        .orElseThrow(() ->
            new IllegalArgumentException(
                "'%s' is one of %s, not '%s'"
                    .formatted(
                        setting, choices.stream().map(StorageOptions::word).toList(), value)));
  }

  private static String word(Object choice) {
    return choice.toString().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  private static int size(String text) {
    Matcher size = Pattern.compile("(\\d{1,9}) ?([km]?)b?").matcher(word(text));
    if (!size.matches()) {
      throw new IllegalArgumentException("'block-size' is a size such as 64k, not '" + text + "'");
    }
    int shift = 10 * List.of("", "k", "m").indexOf(size.group(2));
    return (int) Math.min(Integer.MAX_VALUE, Long.parseLong(size.group(1)) << shift);
  }

  public StorageOptions withBlockBytes(int blockBytes) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withRunBytes(int runBytes) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withCodec(Codec codec) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withBloomFilter(BloomFilter bloomFilter) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }

  public StorageOptions withInMemory(boolean inMemory) {
    return new StorageOptions(blockBytes, runBytes, codec, bloomFilter, inMemory);
  }
}
