package dev.ebla.server.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a snapshot or of an attempt at a load. It says what it is for, so that a repeated
 * commit can be answered after the attempt's lease is gone.
 *
 * @param key for a load, 32 digits of a hash of its load id, or 31 random ones if it has none;
 *     otherwise "0"
 */
public record LeaseId(long tableId, Kind kind, String key, String nonce) {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{1,18})-(snapshot|load|drop|overwrite)-([0-9a-f]{1,32})-([0-9a-f]{1,32})");

  /** All but a load have a manifest. The last two keep what a drop or an overwrite removed. */
  public enum Kind {
    SNAPSHOT,
    LOAD,
    DROP,
    OVERWRITE
  }

  public static LeaseId random(long tableId, Kind kind) {
    return new LeaseId(tableId, kind, "0", randomHex());
  }

  public static LeaseId ofLoad(long tableId, String loadId) {
    if (loadId.isEmpty()) {
      return new LeaseId(tableId, Kind.LOAD, randomHex().substring(1), randomHex());
    }
    String key = Hashing.sha256().hashString(loadId, UTF_8).toString().substring(0, 32);
    return new LeaseId(tableId, Kind.LOAD, key, randomHex());
  }

  /** Whether this is an attempt at a load that a user gave an id, and so may repeat at any time. */
  public boolean isNamedLoad() {
    return kind == Kind.LOAD && key.length() == 32;
  }

  /** The same for every master that works on the drop. */
  public static LeaseId ofDrop(long tableId) {
    return new LeaseId(tableId, Kind.DROP, "0", "0");
  }

  public static Optional<LeaseId> tryParse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    Kind kind = Kind.valueOf(parts.group(2).toUpperCase(Locale.ROOT));
    return Optional.of(
        new LeaseId(Long.parseLong(parts.group(1)), kind, parts.group(3), parts.group(4)));
  }

  public static LeaseId parse(String text) {
    return tryParse(text)
        .orElseThrow(
            () -> new EblaException(Code.NOT_FOUND, "'" + text + "' names no snapshot or load"));
  }

  public static String randomHex() {
    return UUID.randomUUID().toString().replace("-", "");
  }

  @Override
  public String toString() {
    return tableId + "-" + kind.name().toLowerCase(Locale.ROOT) + "-" + key + "-" + nonce;
  }
}
