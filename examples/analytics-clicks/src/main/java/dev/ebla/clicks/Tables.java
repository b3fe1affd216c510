package dev.ebla.clicks;

import dev.ebla.client.EblaClient;
import dev.ebla.client.EblaException;
import dev.ebla.client.Table;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.TableSchema;
import java.util.List;

/** Opens the pipeline's tables. */
public final class Tables {
  private Tables() {}

  /** Creates the table if it is absent, and refuses another table that has the same name. */
  public static Table open(EblaClient client, String name, TableSchema schema) {
    if (client.admin().findTable(name).isEmpty()) {
      try {
        client.admin().createTable(name, schema, List.of());
      } catch (EblaException e) {
        if (e.code() != EblaException.Code.ALREADY_EXISTS) {
          throw e;
        }
      }
    }
    Table table = client.table(name);
    TableSchema found = table.descriptor().schema();
    if (!fields(found).containsAll(fields(schema))
        || !families(found).containsAll(families(schema))) {
      throw new ClicksException(
          "the table %s has other columns than the clicks pipeline's; drop it, or use another cluster"
              .formatted(name));
    }
    return table;
  }

  private static List<Field> fields(TableSchema schema) {
    return schema.typed() == null ? List.of() : schema.requireTyped().fields();
  }

  private static List<String> families(TableSchema schema) {
    return schema.families().stream().map(Family::name).toList();
  }
}
