package dev.ebla.bulkload.input;

import com.google.common.collect.ImmutableSet;
import com.google.common.io.Files;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The kinds of file that a load reads. */
public enum Format {
  CSV(null, "csv", "txt", "psv"),
  TSV(null, "tsv", "tab"),
  JSONL(null, "jsonl", "ndjson", "json"),
  AVRO("Obj\1", "avro"),
  PARQUET("PAR1", "parquet", "parq", "pq"),
  /** The SequenceFiles that HBase's Export job writes. */
  HBASE("SEQ\6");

  private final @Nullable String magic;
  private final ImmutableSet<String> extensions;

  Format(@Nullable String magic, String... extensions) {
    this.magic = magic;
    this.extensions = ImmutableSet.copyOf(extensions);
  }

  public boolean isText() {
    return magic == null;
  }

  /** By the extension before any .gz or .zst, in any case. */
  public static Optional<Format> ofName(String name) {
    String plain = Packing.of(name).strip(name).toLowerCase(Locale.ROOT);
    String extension = Files.getFileExtension(plain);
    return Arrays.stream(values()).filter(f -> f.extensions.contains(extension)).findFirst();
  }

  static Optional<Format> ofFirstBytes(String head) {
    return Arrays.stream(values()).filter(f -> head.equals(f.magic)).findFirst();
  }
}
