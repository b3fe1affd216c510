package dev.ebla.spark.table;

import dev.ebla.spark.cluster.Version;
import dev.ebla.spark.read.CellsView;
import dev.ebla.spark.read.ChangesView;
import dev.ebla.spark.read.EblaScanBuilder;
import dev.ebla.spark.read.FieldsView;
import dev.ebla.spark.read.View;
import dev.ebla.spark.types.SparkTypes;
import dev.ebla.spark.write.Target;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** A view of a table that can be read, as one query or DataFrame refers to it. */
public class EblaTable implements SupportsRead {
  public static final String CELLS = "cells";
  public static final String CHANGES = "changes";

  final View view;

  EblaTable(View view) {
    this.view = view;
  }

  /**
   * @param aspect {@link #CELLS}, {@link #CHANGES}, or empty for the table's own columns
   */
  public static EblaTable of(Version version, String aspect) {
    if (!List.of("", CELLS, CHANGES).contains(aspect)) {
      throw new IllegalArgumentException(
          "a table's views are 'cells' and 'changes', not '" + aspect + "'");
    }
    boolean cells = aspect.equals(CELLS) || version.table().schema().typed() == null;
    View view = cells ? new CellsView(version) : new FieldsView(version);
    if (version instanceof Version.Live live) {
      if (aspect.equals(CHANGES)) {
        return new Changes(new ChangesView(live, view, CaseInsensitiveStringMap.empty()));
      }
      return cells ? new WritableTable(new Target(live, view)) : new TypedTable(live);
    }
    if (aspect.equals(CHANGES)) {
      throw new IllegalArgumentException(
          "changes take their snapshots as the options 'from' and 'to'");
    }
    return new EblaTable(view);
  }

  public StructType struct() {
    return SparkTypes.structOf(view.fields());
  }

  @Override
  public String name() {
    return view.version().table().name();
  }

  @Override
  public Column[] columns() {
    return view.fields().stream()
        .map(f -> Column.create(f.name(), SparkTypes.declared(f.type()), SparkTypes.isNullable(f)))
        .toArray(Column[]::new);
  }

  @Override
  public Map<String, String> properties() {
    return TableProperties.of(view.version().table().schema());
  }

  @Override
  public Set<TableCapability> capabilities() {
    return EnumSet.of(TableCapability.BATCH_READ);
  }

  @Override
  public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
    if (options.containsKey(ChangesView.FROM) || options.containsKey(ChangesView.TO)) {
      throw new IllegalArgumentException(
          "'from' and 'to' are options of " + name() + "." + CHANGES);
    }
    return new EblaScanBuilder(view, options);
  }

  private static final class Changes extends EblaTable {
    private final ChangesView changes;

    Changes(ChangesView changes) {
      super(changes);
      this.changes = changes;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return EnumSet.of(TableCapability.BATCH_READ, TableCapability.MICRO_BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return new EblaScanBuilder(
          new ChangesView(changes.version(), changes.base(), options), options);
    }
  }
}
