package dev.ebla.storage.merge;

import dev.ebla.model.Bytes;
import dev.ebla.model.Mutation;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.GcRule;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableSchema;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** A seeded schema, and mutations and queries over few enough keys that they often collide. */
final class RandomTable {
  static final long SECOND = 1_000_000;

  private static final List<String> FAMILIES = List.of("a", "b", "c");
  private static final List<ColumnType> TYPES =
      List.of(
          ColumnType.LONG,
          ColumnType.STRING,
          ColumnType.DOUBLE,
          ColumnType.SHORT,
          ColumnType.BINARY);

  final TableSchema schema;

  private final Random random;
  private final int keys;

  RandomTable(Random random) {
    this.random = random;
    keys = pick(List.of(2, 5, 60, 900));
    TableSchema.Builder builder = TableSchema.builder();
    boolean expiring = random.nextInt(4) == 0;
    for (String family : FAMILIES) {
      String rule =
          expiring
              ? pick(List.of("age=40s", "versions=2 or age=60s", "thin=all:10s,4s:30s,20s:70s"))
              : pick(
                  List.of(
                      "all",
                      "versions=1",
                      "versions=3",
                      "age=50s",
                      "versions=1 and age=30s",
                      "versions=2 and age=20s",
                      "thin=all:15s,5s:40s,20s:forever",
                      "thin=3s:20s,30s:90s or age=80s",
                      "thin=10s:forever and age=20s"));
      String group = family.equals("a") ? "one" : pick(List.of("one", "two"));
      builder.family(family, GcRule.parse(rule), group).group(group, options());
    }
    if (random.nextBoolean()) {
      builder.key("s", ColumnType.STRING).key("n", ColumnType.DOUBLE);
      for (int i = 0; i < TYPES.size(); i++) {
        builder.field(new Field.Column("c" + i, TYPES.get(i), pick(FAMILIES), Bytes.utf8("q" + i)));
      }
    }
    schema = builder.build();
  }

  private StorageOptions options() {
    return new StorageOptions(
        pick(List.of(64, 700, 64 << 10)),
        pick(List.of(0, 2000, 1 << 20)),
        pick(List.of(StorageOptions.Codec.values())),
        pick(List.of(StorageOptions.BloomFilter.values())),
        random.nextBoolean());
  }

  Bytes key() {
    int n = random.nextInt(keys);
    String text = List.of("", "x", "x\0", "é").get(n % 4);
    return schema.typed() == null
        ? Bytes.utf8(text + n / 4)
        : schema.typed().encodeKey(List.of(text, n / 4 - 7.5));
  }

  RowMutation mutation(long now, boolean withDeletes) {
    List<Mutation> changes = new ArrayList<>();
    int count = random.nextInt(50) == 0 ? 60 : random.nextInt(6);
    for (int i = 0; i < count; i++) {
      String family = pick(FAMILIES);
      int column = random.nextInt(8) == 0 ? random.nextInt(500) : random.nextInt(TYPES.size());
      Bytes qualifier = random.nextInt(30) == 0 ? Bytes.EMPTY : Bytes.utf8("q" + column);
      long time = Math.max(0, now + (random.nextInt(40) - 30) * SECOND);
      int kind = withDeletes ? random.nextInt(30) : 29;
      if (kind == 0) {
        changes.add(new Mutation.DeleteRow());
      } else if (kind == 1) {
        changes.add(new Mutation.DeleteFamily(family));
      } else if (kind < 5) {
        changes.add(new Mutation.DeleteCells(family, qualifier, 0, Long.MAX_VALUE));
      } else if (kind < 8) {
        long from = random.nextInt(4) == 0 ? 0 : time;
        changes.add(new Mutation.DeleteCells(family, qualifier, from, time + 9 * SECOND));
      } else {
        long stamp = random.nextBoolean() ? Mutation.SERVER_TIME : time;
        changes.add(
            new Mutation.SetCell(
                family, qualifier, stamp, value(TYPES.get(column % TYPES.size()))));
      }
    }
    return new RowMutation(key(), changes, schema.typed() != null && random.nextInt(4) == 0);
  }

  private Bytes value(ColumnType type) {
    return type.encode(
        switch (type.kind()) {
          case LONG -> random.nextInt(9) == 0 ? random.nextLong() : (long) random.nextInt(50);
          case DOUBLE ->
              random.nextInt(99) == 0 ? random.nextGaussian() : random.nextInt(999) / 100.0;
          case SHORT -> (short) random.nextInt();
          case STRING -> pick(List.of("", "red", "green", "a rather longer colour"));
          default -> Bytes.utf8(("" + random.nextLong()).repeat(random.nextInt(9)));
        });
  }

  RowSet rows() {
    if (random.nextInt(3) == 0) {
      return RowSet.ALL;
    }
    return new RowSet(
        Stream.generate(
                () -> random.nextBoolean() ? RowRange.row(key()) : new RowRange(key(), key()))
            .limit(random.nextInt(6))
            .toList());
  }

  Selection selection() {
    Selection selection = Selection.NEWEST.withVersions(pick(List.of(1, 2, 99)));
    for (int i = random.nextInt(3); i > 0; i--) {
      selection =
          random.nextBoolean()
              ? selection.family(pick(FAMILIES))
              : selection.column(pick(FAMILIES), Bytes.utf8("q" + random.nextInt(5)));
    }
    long from = random.nextInt(200) * SECOND;
    return random.nextInt(4) == 0
        ? selection.during(random.nextBoolean() ? 0 : from, from + random.nextInt(50) * SECOND)
        : selection;
  }

  List<Field> fields() {
    List<Field> fields = new ArrayList<>(schema.typed().fields());
    Collections.shuffle(fields, random);
    return fields.subList(0, random.nextInt(fields.size() + 1));
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
