package dev.ebla.bulkload.plan;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Records;
import dev.ebla.model.Bytes;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.ColumnType.Kind;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Matches the input's columns to a table's, or makes a table for them. */
final class SchemaMatch {
  private final Request request;
  private final @Nullable TableSchema table;
  private final InputColumns input;
  private final Map<String, ColumnType> chosen = new HashMap<>();
  private final Map<String, String> remarks = new HashMap<>();
  private final List<String> key;

  /**
   * @param table null to make one
   */
  SchemaMatch(Request request, @Nullable TableSchema table, InputColumns input) {
    this.request = request;
    this.table = table;
    this.input = input;
    request.types().forEach((name, type) -> chosen.put(InputOptions.fold(name), type));
    key = keyOf(request, table);
  }

  private static List<String> keyOf(Request request, @Nullable TableSchema table) {
    TypedSchema typed = table == null ? null : table.typed();
    if (typed != null) {
      List<String> own = typed.key().stream().map(Field::name).toList();
      if (!request.key().isEmpty() && !folded(request.key()).equals(folded(own))) {
        throw new BadInputException(
            "the key of table '%s' is %s, not %s; leave --key out, or load another table"
                .formatted(request.table(), own, request.key()));
      }
      return own;
    }
    List<String> asked =
        request.key().isEmpty() && request.rowNumber() != null
            ? List.of(request.rowNumber())
            : request.key();
    if (table != null && asked.size() != 1) {
      throw new BadInputException(
          "table '%s' has raw cells; name the one column that holds the row key with --key"
              .formatted(request.table()));
    }
    if (asked.isEmpty()) {
      throw new BadInputException(
          "no table is named '%s'; to create it, name its key with --key, number the records with --row-number, or for an export pass --create"
              .formatted(request.table()));
    }
    if (Set.copyOf(folded(asked)).size() < asked.size()) {
      throw new BadInputException("--key names a column twice: " + asked);
    }
    return asked;
  }

  /** The folded names of the columns whose types need no inferring. */
  Set<String> settled() {
    Set<String> names = new HashSet<>(chosen.keySet());
    if (table != null) {
      names.addAll(
          folded(
              table.typed() == null
                  ? input.all().stream().map(column -> column.name).toList()
                  : table.typed().fields().stream().map(Field::name).toList()));
    }
    return names;
  }

  /** Refuses what the columns' names alone show to be wrong. */
  void checkNames() {
    String rowNumber = request.rowNumber();
    InputColumns.Found clash = rowNumber == null ? null : input.named(rowNumber);
    if (clash != null) {
      throw clash.firstFile.failure(
          "it has a column '%s' already; give --row-number another name".formatted(clash.name));
    }
    key.stream()
        .filter(name -> !isRowNumber(name))
        .forEach(name -> input.require(name, "is in the key"));
    for (String name : request.types().keySet()) {
      if (!input.all().isEmpty() && input.named(name) == null && !isRowNumber(name)) {
        throw new BadInputException(
            "--type names '%s', but the input's columns are %s".formatted(name, names()));
      }
    }
    TypedSchema typed = table == null ? null : table.typed();
    if (typed == null) {
      return;
    }
    List<String> unknown =
        names().stream().filter(name -> Records.positionOf(name, typed.fields()) < 0).toList();
    if (!unknown.isEmpty() && !request.addColumns()) {
      throw new BadInputException(
          "table '%s' has no column %s; pass --add-columns to add what it lacks, or --ignore-column NAME to leave one out"
              .formatted(request.table(), unknown.stream().collect(joining("', '", "'", "'"))));
    }
    for (Field field : typed.fields()) {
      ColumnType asked = chosen.get(InputOptions.fold(field.name()));
      if (asked != null && !asked.equals(field.type().withSqlName(""))) {
        throw new BadInputException(
            "column '%s' of table '%s' is a %s, which --type cannot change"
                .formatted(field.name(), request.table(), field.type()));
      }
    }
  }

  Shape shape(boolean isNew) {
    checkNames();
    if (table == null) {
      return created();
    }
    if (table.typed() == null) {
      return new Shape(table, isNew, rawFields(table), List.of(), false, input.isRagged(), remarks);
    }
    SchemaChange change = SchemaChange.of(table);
    List<Field> before = table.typed().fields();
    for (String name : names()) {
      if (Records.positionOf(name, before) < 0) {
        change.addColumn(name, typeOf(name), familyForNewColumns(table));
      }
    }
    TableSchema schema = change.build();
    List<Field> all = schema.requireTyped().fields();
    List<String> written = folded(names());
    return new Shape(
        schema,
        isNew,
        all.stream()
            .filter(
                f -> f instanceof Field.KeyPart || written.contains(InputOptions.fold(f.name())))
            .toList(),
        all.subList(before.size(), all.size()),
        false,
        input.isRagged(),
        remarks);
  }

  /** The default family, or else one that the table has and that is not a map's. */
  private static String familyForNewColumns(TableSchema table) {
    List<String> maps = table.requireTyped().maps().stream().map(Field.FamilyMap::family).toList();
    List<String> free =
        table.families().stream().map(Family::name).filter(name -> !maps.contains(name)).toList();
    if (free.isEmpty()) {
      throw new BadInputException(
          "every family of the table is a map; add the columns with 'ebla alter'");
    }
    return free.contains(TableSchema.DEFAULT_FAMILY) ? TableSchema.DEFAULT_FAMILY : free.get(0);
  }

  private Shape created() {
    if (input.all().isEmpty()) {
      throw new BadInputException(
          "the input is empty, so there are no columns to create table '%s' with"
              .formatted(request.table()));
    }
    TableSchema.Builder builder = TableSchema.builder();
    for (String name : names()) {
      int position = folded(key).indexOf(InputOptions.fold(name));
      if (position < 0) {
        builder.column(name, typeOf(name));
      } else {
        builder.field(new Field.KeyPart(name, typeOf(name), position));
      }
    }
    TableSchema schema = builder.build();
    return new Shape(
        schema, true, schema.requireTyped().fields(), List.of(), false, input.isRagged(), remarks);
  }

  /** In a raw table a value is its text, unless it is bytes already or --type says otherwise. */
  private List<Field> rawFields(TableSchema raw) {
    List<Field> fields = new ArrayList<>();
    for (String name : names().isEmpty() ? key : names()) {
      InputColumns.Found found = input.named(name);
      ColumnType plain =
          found != null && found.isDeclared(ColumnType.BINARY)
              ? ColumnType.BINARY
              : ColumnType.STRING;
      ColumnType type = chosen.getOrDefault(InputOptions.fold(name), plain);
      int colon = name.indexOf(':');
      if (name.equalsIgnoreCase(key.get(0))) {
        if (type.kind() != Kind.STRING && type.kind() != Kind.BINARY) {
          throw new BadInputException(
              "the key of a raw table is a STRING or BINARY, not a " + type);
        }
        fields.add(new Field.KeyPart(name, type, 0));
      } else if (colon > 0) {
        String family = raw.family(name.substring(0, colon)).name();
        fields.add(new Field.Column(name, type, family, Bytes.utf8(name.substring(colon + 1))));
      } else if (raw.families().size() == 1) {
        fields.add(new Field.Column(name, type, raw.families().get(0).name(), Bytes.utf8(name)));
      } else {
        throw new BadInputException(
            "table '%s' has several families, so name column '%s' FAMILY:QUALIFIER, in the header or with --columns"
                .formatted(request.table(), name));
      }
    }
    return fields;
  }

  private ColumnType typeOf(String name) {
    ColumnType asked = chosen.get(InputOptions.fold(name));
    InputColumns.Found found = input.named(name);
    if (asked != null || found == null) {
      return requireNonNullElse(asked, ColumnType.LONG);
    }
    ColumnType type = found.type();
    String why = found.guess.whyText();
    if (why != null && type.kind() == Kind.STRING) {
      remarks.put(name, why);
    }
    return type;
  }

  /** The input's columns, after the row number if there is one. */
  private List<String> names() {
    return Stream.concat(
            Stream.ofNullable(request.rowNumber()), input.all().stream().map(c -> c.name))
        .toList();
  }

  private boolean isRowNumber(String name) {
    return name.equalsIgnoreCase(request.rowNumber());
  }

  private static List<String> folded(List<String> names) {
    return names.stream().map(InputOptions::fold).toList();
  }
}
