package dev.ebla.clicks.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** A client address and user agent. */
public record Visitor(String address, String userAgent) {
  /** Stands for this visitor in row keys, so it must never change. */
  public long id() {
    return Hashing.farmHashFingerprint64().hashString(address + '\n' + userAgent, UTF_8).asLong();
  }
}
