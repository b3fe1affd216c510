package dev.ebla.clicks.ingest;

import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Session;
import dev.ebla.clicks.session.SessionKey;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * Cuts hits into sessions, and writes those that differ from the stored ones. Hits come a visitor
 * and site at a time, in time order, with the hits of the stored sessions among them.
 */
final class Sessionizer {
  private final SessionStore.Writer store;
  private Session.@Nullable Builder open;
  private boolean changed;
  private long written;

  Sessionizer(SessionStore.Writer store) {
    this.store = store;
  }

  void addNew(Hit hit) throws IOException {
    add(hit);
    changed = true;
  }

  void addStored(Hit hit, boolean startedItsSession) throws IOException {
    SessionKey key = add(hit);
    long time = hit.click().time();
    if (startedItsSession && time != key.start()) {
      // New hits moved the session's start, or joined it to the session before.
      store.delete(new SessionKey(key.site(), time, key.visitor()));
      changed = true;
    }
  }

  /** Returns how many sessions were written. */
  long finish() throws IOException {
    closeSession();
    return written;
  }

  private SessionKey add(Hit hit) throws IOException {
    if (open == null || !open.continuesWith(hit)) {
      closeSession();
      open = new Session.Builder(hit.site(), hit.visitor(), hit.click().time());
    }
    open.add(hit.click());
    return open.key();
  }

  private void closeSession() throws IOException {
    if (open != null && changed) {
      store.put(open.build());
      written++;
    }
    changed = false;
  }
}
