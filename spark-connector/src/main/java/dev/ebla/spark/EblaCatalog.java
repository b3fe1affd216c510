package dev.ebla.spark;

import dev.ebla.client.Admin;
import dev.ebla.client.EblaException;
import dev.ebla.model.schema.TableDescriptor;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.catalog.TableInfo;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * A cluster's typed tables, with no namespaces.
 *
 * <pre>
 * spark.sql.catalog.ebla          dev.ebla.spark.EblaCatalog
 * spark.sql.catalog.ebla.cluster  ebla://host:port
 * </pre>
 */
public final class EblaCatalog implements StagingTableCatalog {
  private String name = "";
  private String cluster = "";

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
    cluster = options.getOrDefault("cluster", "");
    if (cluster.isEmpty()) {
      throw new IllegalArgumentException(
          "set spark.sql.catalog." + name + ".cluster to ebla://host:port");
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length > 0) {
      throw new NoSuchNamespaceException(namespace);
    }
    return admin().tables().stream()
        .map(t -> Identifier.of(namespace, t))
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier id) throws NoSuchTableException {
    TableDescriptor table = find(id).orElseThrow(() -> new NoSuchTableException(id));
    return new EblaTable(ClusterConnection.to(cluster), table);
  }

  @Override
  public boolean tableExists(Identifier id) {
    return find(id).isPresent();
  }

  @Override
  public Table createTable(Identifier id, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    return stageCreate(id, info);
  }

  @Override
  public StagedTable stageCreate(Identifier id, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    if (id.namespace().length > 0) {
      throw new NoSuchNamespaceException(id.namespace());
    }
    try {
      TableDescriptor table =
          admin().createTable(id.name(), TableDefinition.schemaOf(info), List.of());
      return new NewTable(ClusterConnection.to(cluster), table);
    } catch (EblaException e) {
      if (e.code() == EblaException.Code.ALREADY_EXISTS) {
        throw new TableAlreadyExistsException(id);
      }
      throw e;
    }
  }

  /** Left to itself, Spark would drop the table before it knew that the new rows can be had. */
  @Override
  public StagedTable stageReplace(Identifier id, TableInfo info) {
    throw new UnsupportedOperationException(
        "an Ebla table cannot be replaced; use INSERT OVERWRITE, or DROP TABLE first");
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier id, TableInfo info)
      throws NoSuchNamespaceException {
    try {
      return tableExists(id) ? stageReplace(id, info) : stageCreate(id, info);
    } catch (TableAlreadyExistsException e) {
      return stageReplace(id, info);
    }
  }

  @Override
  public boolean dropTable(Identifier id) {
    Optional<TableDescriptor> table = find(id);
    table.ifPresent(found -> admin().dropTable(found.name()));
    return table.isPresent();
  }

  @Override
  public Table alterTable(Identifier id, TableChange... changes) {
    throw new UnsupportedOperationException(
        "an Ebla table cannot be altered; copy it to a new one");
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    throw new UnsupportedOperationException(
        "an Ebla table cannot be renamed; copy it to a new one");
  }

  /**
   * SQL names ignore case, so a name with no exact match takes the one that differs only in case.
   */
  private Optional<TableDescriptor> find(Identifier id) {
    if (id.namespace().length > 0) {
      return Optional.empty();
    }
    Admin admin = admin();
    return admin
        .findTable(id.name())
        .or(
            () -> {
              List<String> alike =
                  admin.tables().stream().filter(id.name()::equalsIgnoreCase).toList();
              return alike.size() == 1 ? admin.findTable(alike.get(0)) : Optional.empty();
            });
  }

  private Admin admin() {
    return ClusterConnection.to(cluster).client.admin();
  }

  /** The empty table of a {@code CREATE TABLE … AS}, which goes again if the query fails. */
  private static final class NewTable extends EblaTable implements StagedTable {
    NewTable(ClusterConnection cluster, TableDescriptor table) {
      super(cluster, table);
    }

    @Override
    public void commitStagedChanges() {}

    @Override
    public void abortStagedChanges() {
      cluster.client.admin().dropTable(name());
    }
  }
}
