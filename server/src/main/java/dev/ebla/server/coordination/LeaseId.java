package dev.ebla.server.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The name of a snapshot or of an attempt at a load. It says what it is for, so that a repeated
 * commit can be answered after the attempt's lease is gone.
 *
 * @param key for a load, 32 digits of a hash of its load id, or 31 random ones if it has none. See
 *     the methods that make the other kinds.
 */
public record LeaseId(long tableId, Kind kind, String key, String nonce) {
  private static final Pattern FORM =
      Pattern.compile(
          "(\\d{1,18})-(%s)-([0-9a-f]{1,32})-([0-9a-f]{1,32})"
              .formatted(Stream.of(Kind.values()).map(Kind::word).collect(joining("|"))));

  /** What a lease keeps. */
  public enum Kind {
    /** A job's snapshot. */
    SNAPSHOT,
    /** A user's snapshot. */
    NAMED,
    /** A table as it was dropped. */
    DROP,
    /** A table as it was before an overwrite, a restore, or an alter that removes cells. */
    OVERWRITE,
    /** The files of an attempt at a load. */
    LOAD,
    /** The files that an alter rewrites. */
    ALTER,
    /** The time of the snapshot that is being restored. */
    RESTORE,
    /** A table that has yet to get its real name. */
    STAGED,
    /** The files in this table's folder that a clone, or a snapshot of one, refers to. */
    LOAN;

    private String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static LeaseId random(long tableId, Kind kind) {
    return new LeaseId(tableId, kind, "0", randomHex());
  }

  public static LeaseId ofLoad(long tableId, String loadId) {
    if (loadId.isEmpty()) {
      return new LeaseId(tableId, Kind.LOAD, randomHex().substring(1), randomHex());
    }
    return new LeaseId(tableId, Kind.LOAD, hash(loadId), randomHex());
  }

  /** The same for every repeat of a request. Like a load without an id, it is forgotten in time. */
  public static LeaseId ofRequest(long tableId, Kind kind, String requestId) {
    return new LeaseId(tableId, kind, hash(requestId).substring(1), hash(requestId));
  }

  public static LeaseId ofName(long tableId, String snapshot, String requestId) {
    return new LeaseId(tableId, Kind.NAMED, hash(snapshot), hash(requestId));
  }

  public static LeaseId ofStaged(long tableId) {
    return new LeaseId(tableId, Kind.STAGED, "0", "0");
  }

  public static LeaseId ofLoan(long lenderId, long borrowerId) {
    return new LeaseId(lenderId, Kind.LOAN, Long.toHexString(borrowerId), "0");
  }

  /** The table to which this loan is made. */
  public long borrowerId() {
    return Long.parseLong(key, 16);
  }

  public boolean isNamed(String snapshot) {
    return kind == Kind.NAMED && key.equals(hash(snapshot));
  }

  public boolean isAutomatic() {
    return kind == Kind.DROP || kind == Kind.OVERWRITE;
  }

  public boolean hasManifest() {
    return kind == Kind.SNAPSHOT || kind == Kind.NAMED || isAutomatic();
  }

  public boolean changesSchema() {
    return kind == Kind.ALTER || kind == Kind.RESTORE;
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
    return tableId + "-" + kind.word() + "-" + key + "-" + nonce;
  }

  private static String hash(String text) {
    return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, 32);
  }
}
