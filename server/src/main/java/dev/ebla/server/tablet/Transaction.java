package dev.ebla.server.tablet;

import dev.ebla.model.RowMutation;
import dev.ebla.storage.merge.TabletView;
import java.io.IOException;

/** A write of one row that depends on what the row holds. */
public interface Transaction<T> {
  /** What to write, which may be nothing, and what to tell the caller once it is synced. */
  record Outcome<T>(RowMutation mutation, T result) {}

  /**
   * Nothing else writes the row meanwhile. The view's time is later than any that the server has
   * given to a cell.
   */
  Outcome<T> decide(TabletView tablet) throws IOException;
}
