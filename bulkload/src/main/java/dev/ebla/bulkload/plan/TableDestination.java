package dev.ebla.bulkload.plan;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.batch.LoadOptions;
import dev.ebla.batch.load.Load;
import dev.ebla.batch.load.LoadPlan;
import dev.ebla.bulkload.stage.Destination;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.SchemaChange;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table of a cluster. A new one is filled under a hidden name, and new columns are added only
 * once all is staged, so a load that fails leaves no trace.
 */
public final class TableDestination implements Destination {
  private final EblaClient client;
  private final String name;
  private final Shape shape;
  private final LoadOptions options;
  private final Load load;
  private @Nullable String hidden;

  public TableDestination(EblaClient client, String name, Shape shape, LoadOptions options) {
    this.client = client;
    this.name = name;
    this.shape = shape;
    this.options = options;
    hidden = shape.isNew() ? client.admin().stageTable(shape.schema(), List.of()).name() : null;
    load = Load.begin(client, requireNonNullElse(hidden, name), options);
  }

  public static boolean hasCommitted(EblaClient client, String table, @Nullable String loadId) {
    return loadId != null
        && client.admin().loads(table).stream()
            .anyMatch(load -> load.committed() && load.id().equals(loadId));
  }

  @Override
  public LoadPlan plan() {
    return shape.added().isEmpty() ? load.plan() : load.plan().withSchema(shape.schema());
  }

  @Override
  public void offerSplits(List<Bytes> keys) {
    load.offerSplits(keys);
  }

  @Override
  public boolean commit(Outcome staged) {
    if (!shape.added().isEmpty()) {
      client.admin().alterTable(name, this::addColumns);
    }
    boolean applied = load.commit(staged.slices());
    if (hidden != null) {
      try {
        client.admin().publishTable(hidden, name, false);
        hidden = null;
      } catch (EblaException e) {
        if (e.code() == EblaException.Code.ALREADY_EXISTS
            && hasCommitted(client, name, options.loadId())) {
          return false;
        }
        throw e;
      }
    }
    return applied;
  }

  /** The staged files have the qualifiers that the columns were expected to get. */
  private void addColumns(SchemaChange change) {
    if (change.current().requireTyped().fields().containsAll(shape.added())) {
      return;
    }
    shape.added().forEach(change::addField);
    if (!change.current().requireTyped().fields().containsAll(shape.added())) {
      throw new EblaException(
          EblaException.Code.CONFLICT,
          "table '" + name + "' was altered during the load; nothing was loaded, so run it again");
    }
  }

  @Override
  public void close() {
    try {
      load.close();
    } finally {
      if (hidden != null) {
        client.admin().dropTable(hidden);
      }
    }
  }
}
