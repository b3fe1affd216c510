package dev.ebla.bulkload.stage;

import dev.ebla.batch.load.LoadPlan;
import dev.ebla.model.Bytes;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Where a load's SSTables go, as its driver sees it. Closing it before the commit undoes all. */
public interface Destination extends Closeable {
  LoadPlan plan();

  /** Keys that cut the load's rows evenly, at which a new table may be split. */
  void offerSplits(List<Bytes> keys);

  /** Returns false, having changed nothing, if another load has committed this one's id. */
  boolean commit(Outcome staged) throws IOException;
}
