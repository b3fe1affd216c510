package dev.ebla.client.jobs;

import dev.ebla.client.TabletLocation;
import dev.ebla.model.schema.TableDescriptor;
import java.net.URI;
import java.util.List;

/**
 * Permission to stage one attempt at a load.
 *
 * @param stagingFolder where the attempt writes its SSTables, relative to {@code root}
 * @param tablets as they are now; the commit does not depend on them
 * @param alreadyCommitted another attempt has committed this load id, so there is nothing to do
 */
public record LoadTicket(
    String attemptId,
    TableDescriptor table,
    URI root,
    String stagingFolder,
    List<TabletLocation> tablets,
    boolean tableIsEmpty,
    boolean alreadyCommitted) {
  public LoadTicket {
    tablets = List.copyOf(tablets);
  }
}
