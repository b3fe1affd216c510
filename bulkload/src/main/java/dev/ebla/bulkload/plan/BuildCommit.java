package dev.ebla.bulkload.plan;

import static java.util.Objects.requireNonNullElse;

import dev.ebla.batch.load.LoadPlan;
import dev.ebla.bulkload.engine.Stages;
import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputFiles;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.stage.Destination;
import dev.ebla.bulkload.stage.Outcome;
import dev.ebla.bulkload.stage.Prefix;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.storage.FileSystems;
import dev.ebla.storage.sstable.SSTableInspector;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.jspecify.annotations.Nullable;

/** Brings a finished {@link BuildFolder} into a table. The folder is only read. */
public record BuildCommit(BuildFolder.Built built, Configuration conf) {
  /** Fails unless the table stores the built cells under the same numbers and names. */
  public Shape shape(String name, @Nullable TableSchema existing) {
    TableSchema schema = built.schema();
    TypedSchema typed = schema.typed();
    List<Field> fields = List.of();
    if (typed != null) {
      fields = built.cells() ? typed.fields() : built.fields().stream().map(typed::field).toList();
    }
    if (existing != null && !fits(existing, fields)) {
      throw new BadInputException(
          "the build in %s has another schema than table '%s'; build it again without --key, so that it takes the table's"
              .formatted(InputFile.show(built.folder()), name));
    }
    return new Shape(
        requireNonNullElse(existing, schema),
        existing == null,
        fields,
        List.of(),
        typed == null || built.cells(),
        false,
        Map.of());
  }

  private boolean fits(TableSchema table, List<Field> fields) {
    TypedSchema mine = built.schema().typed();
    TypedSchema theirs = table.typed();
    boolean fieldsFit =
        (mine == null || theirs == null)
            ? (mine == null && theirs == null)
            : (theirs.keyLayout().equals(mine.keyLayout()) && theirs.fields().containsAll(fields));
    return fieldsFit
        && groupIds(table).equals(groupIds(built.schema()))
        && placesOf(table).containsAll(placesOf(built.schema()));
  }

  private static List<Integer> groupIds(TableSchema schema) {
    return schema.groups().stream().map(LocalityGroup::id).sorted().toList();
  }

  private static List<String> placesOf(TableSchema schema) {
    return schema.families().stream()
        .map(f -> f.name() + " " + f.id() + " " + f.groupId())
        .toList();
  }

  /** Copies the files to where the load stages them, and checks every byte of the copies. */
  public Outcome stage(Destination destination, @Nullable Prefix prefix, Stages stages)
      throws IOException {
    destination.offerSplits(built.splits());
    LoadPlan plan = destination.plan();
    List<Slice> slices = built.stack().slices();
    Meter meter = stages.begin("copying", slices.stream().mapToLong(Slice::fileBytes).sum());
    FileSystem from = InputFiles.fileSystemOf(built.folder(), conf);
    FileSystem to = FileSystems.shared(plan.root(), conf);
    List<Slice> copies = new ArrayList<>();
    for (Slice slice : slices) {
      if (prefix != null
          && !prefix.rows().intersect(slice.range()).equals(RowSet.of(slice.range()))) {
        throw new BadInputException(
            "the build may have keys outside the prefix '" + prefix.text() + "'");
      }
      plan.lease().keep();
      Path source = new Path(built.folder(), slice.file());
      Path copy = new Path(plan.stagingPath(), source.getName());
      try (InputStream in = from.open(source);
          FSDataOutputStream out = to.create(copy, false)) {
        in.transferTo(out);
        out.hsync();
      }
      to.setPermission(copy, FsPermission.createImmutable((short) 0644));
      try (SSTableInspector file = SSTableInspector.open(to, copy)) {
        file.verify();
      } catch (IOException e) {
        throw new BadInputException(InputFile.show(source) + " is damaged; build it again", e);
      }
      copies.add(slice.withFile(plan.stagingFolder() + "/" + copy.getName()));
      meter.add(slice.fileBytes(), 0);
    }
    return new Outcome(copies, built.rows(), 0, built.rows(), new TreeMap<>());
  }
}
