package dev.ebla.spark;

import dev.ebla.client.Admin;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.spark.cluster.ClusterConnection;
import dev.ebla.spark.cluster.Version;
import dev.ebla.spark.table.EblaTable;
import dev.ebla.spark.table.NewTable;
import dev.ebla.spark.table.TableChanges;
import dev.ebla.spark.table.TableDefinition;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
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
 * A cluster's tables, with no namespaces. Below each are its views, {@code TABLE.cells} and {@code
 * TABLE.changes}.
 *
 * <pre>
 * spark.sql.catalog.ebla          dev.ebla.spark.EblaCatalog
 * spark.sql.catalog.ebla.cluster  ebla://host:port
 * </pre>
 */
public final class EblaCatalog implements StagingTableCatalog {
  private String name = "";
  private String address = "";

  @Override
  public void initialize(String catalogName, CaseInsensitiveStringMap options) {
    name = catalogName;
    address = options.getOrDefault("cluster", "");
    if (address.isEmpty()) {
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
    return EblaTable.of(new Version.Live(cluster(), require(id)), viewOf(id));
  }

  /** The table need not exist any more. */
  @Override
  public Table loadTable(Identifier id, String snapshot) throws NoSuchTableException {
    String table = tableOf(id).orElseThrow(() -> new NoSuchTableException(id));
    long tableId = find(id).map(TableDescriptor::id).orElse(-1L);
    return EblaTable.of(
        Version.Named.of(cluster(), snapshot).checkIsOf(table, tableId), viewOf(id));
  }

  @Override
  public Table loadTable(Identifier id, long timestamp) {
    throw new UnsupportedOperationException(
        "Ebla keeps named snapshots; use VERSION AS OF 'name', and see 'ebla snapshot list'");
  }

  @Override
  public boolean tableExists(Identifier id) {
    return find(id).isPresent();
  }

  @Override
  public Table createTable(Identifier id, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    TableSchema schema = TableDefinition.schemaOf(info);
    checkNamespace(id);
    checkAbsent(id);
    return EblaTable.of(
        new Version.Live(cluster(), admin().createTable(id.name(), schema, List.of())), "");
  }

  @Override
  public StagedTable stageCreate(Identifier id, TableInfo info)
      throws TableAlreadyExistsException, NoSuchNamespaceException {
    checkNamespace(id);
    checkAbsent(id);
    return new NewTable(cluster(), TableDefinition.schemaOf(info), id.name(), false);
  }

  @Override
  public StagedTable stageReplace(Identifier id, TableInfo info)
      throws NoSuchTableException, NoSuchNamespaceException {
    require(id);
    return stageCreateOrReplace(id, info);
  }

  @Override
  public StagedTable stageCreateOrReplace(Identifier id, TableInfo info)
      throws NoSuchNamespaceException {
    checkNamespace(id);
    String table = find(id).map(TableDescriptor::name).orElse(id.name());
    return new NewTable(cluster(), TableDefinition.schemaOf(info), table, true);
  }

  @Override
  public boolean dropTable(Identifier id) {
    Optional<TableDescriptor> table = find(wholeTable(id));
    table.ifPresent(found -> admin().dropTable(found.name()));
    return table.isPresent();
  }

  @Override
  public Table alterTable(Identifier id, TableChange... changes) throws NoSuchTableException {
    admin()
        .alterTable(
            require(wholeTable(id)).name(),
            steps -> Arrays.stream(changes).forEach(change -> TableChanges.apply(change, steps)));
    return loadTable(id);
  }

  /** Spark leaves the catalog's name in the new name, if the user wrote it. */
  @Override
  public void renameTable(Identifier from, Identifier to)
      throws NoSuchTableException, TableAlreadyExistsException {
    TableDescriptor table = require(wholeTable(from));
    boolean qualified = List.of(to.namespace()).equals(List.of(name));
    Identifier target = wholeTable(qualified ? Identifier.of(new String[0], to.name()) : to);
    if (!target.name().equalsIgnoreCase(table.name())) {
      checkAbsent(target);
    }
    admin().renameTable(table.name(), target.name());
  }

  private void checkAbsent(Identifier id) throws TableAlreadyExistsException {
    if (tableExists(id)) {
      throw new TableAlreadyExistsException(id);
    }
  }

  private static void checkNamespace(Identifier id) throws NoSuchNamespaceException {
    if (id.namespace().length > 0) {
      throw new NoSuchNamespaceException(id.namespace());
    }
  }

  private static Identifier wholeTable(Identifier id) {
    if (id.namespace().length > 0) {
      throw new IllegalArgumentException(
          id + " is not a table: Ebla has no namespaces, and views cannot change");
    }
    return id;
  }

  private static String viewOf(Identifier id) {
    return id.namespace().length == 0 ? "" : id.name().toLowerCase(Locale.ROOT);
  }

  private static Optional<String> tableOf(Identifier id) {
    if (id.namespace().length == 0) {
      return Optional.of(id.name());
    }
    return id.namespace().length == 1
            && List.of(EblaTable.CELLS, EblaTable.CHANGES).contains(viewOf(id))
        ? Optional.of(id.namespace()[0])
        : Optional.empty();
  }

  private TableDescriptor require(Identifier id) throws NoSuchTableException {
    return find(id).orElseThrow(() -> new NoSuchTableException(id));
  }

  private Optional<TableDescriptor> find(Identifier id) {
    return tableOf(id).flatMap(table -> admin().findTable(table).or(() -> findAlike(table)));
  }

  /** SQL names ignore case, so a name with no exact match takes the one that differs only so. */
  private Optional<TableDescriptor> findAlike(String table) {
    List<String> alike = admin().tables().stream().filter(table::equalsIgnoreCase).toList();
    return alike.size() == 1 ? admin().findTable(alike.get(0)) : Optional.empty();
  }

  private Admin admin() {
    return cluster().client.admin();
  }

  private ClusterConnection cluster() {
    return ClusterConnection.to(address);
  }
}
