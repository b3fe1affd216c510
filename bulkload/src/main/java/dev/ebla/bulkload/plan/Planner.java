package dev.ebla.bulkload.plan;

import com.google.common.collect.Lists;
import dev.ebla.bulkload.avro.AvroPortion;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.engine.Stages;
import dev.ebla.bulkload.hbase.HBasePortion;
import dev.ebla.bulkload.input.BadInputException;
import dev.ebla.bulkload.input.CellRecords;
import dev.ebla.bulkload.input.Contents;
import dev.ebla.bulkload.input.Format;
import dev.ebla.bulkload.input.InputFile;
import dev.ebla.bulkload.input.InputOptions;
import dev.ebla.bulkload.input.Meter;
import dev.ebla.bulkload.input.Origin;
import dev.ebla.bulkload.input.Packing;
import dev.ebla.bulkload.input.Portion;
import dev.ebla.bulkload.input.Survey;
import dev.ebla.bulkload.parquet.ParquetPortion;
import dev.ebla.bulkload.stage.Share;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.bulkload.text.TextPortion;
import dev.ebla.model.schema.TableSchema;
import java.io.IOException;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Looks at the input, as far as it must to know what the load will write. */
public record Planner(
    Request request, InputOptions options, Engine engine, Configuration conf, Stages stages) {
  /** What will be written, and the tasks' shares of the input. */
  public record Planned(Shape shape, List<Share> shares) {}

  private record Batch<T extends Serializable>(List<T> items) implements Serializable {}

  /**
   * @param existing null if there is no such table
   */
  public Planned plan(List<InputFile> files, @Nullable TableSchema existing) throws IOException {
    List<Contents> contents = inspect(files);
    List<Portion> portions = contents.stream().flatMap(c -> c.portions().stream()).toList();
    List<Origin> origins =
        contents.stream().map(Contents::origin).filter(Objects::nonNull).toList();
    TableSchema table = existing;
    if (existing == null && request.create() && request.key().isEmpty() && !origins.isEmpty()) {
      table = origins.get(0).schema();
    }
    if (origins.stream().anyMatch(Origin::cells)) {
      for (int i = 0; i < files.size(); i++) {
        Origin origin = contents.get(i).origin();
        if (!contents.get(i).portions().isEmpty() && (origin == null || !origin.cells())) {
          throw files
              .get(i)
              .failure("it has rows, but other files have raw cells; load them apart");
        }
      }
      return new Planned(cells(table, portions, existing == null), shares(portions, Map.of()));
    }
    InputColumns columns = new InputColumns(options);
    for (int i = 0; i < files.size(); i++) {
      columns.add(files.get(i), contents.get(i));
    }
    SchemaMatch match = new SchemaMatch(request, table, columns);
    if (portions.stream().noneMatch(Portion::hidesColumns)) {
      match.checkNames();
    }
    Set<String> settled = match.settled();
    List<Portion> unknown =
        contents.stream()
            .filter(c -> needsSurvey(c, settled))
            .flatMap(c -> c.portions().stream())
            .toList();
    List<Survey> surveys = survey(unknown, settled);
    Map<Portion, Long> counts = new HashMap<>();
    for (int i = 0; i < unknown.size(); i++) {
      columns.add(unknown.get(i), surveys.get(i));
      counts.put(unknown.get(i), surveys.get(i).records());
    }
    return new Planned(match.shape(existing == null), shares(portions, counts));
  }

  private boolean needsSurvey(Contents file, Set<String> settled) {
    return request.rowNumber() != null
        || file.portions().stream().anyMatch(Portion::hidesColumns)
        || file.columns().stream()
            .anyMatch(c -> c.type() == null && !settled.contains(InputOptions.fold(c.name())));
  }

  private Shape cells(@Nullable TableSchema table, List<Portion> portions, boolean isNew)
      throws IOException {
    if (!request.key().isEmpty() || request.rowNumber() != null || !request.types().isEmpty()) {
      throw new BadInputException(
          "the input is raw cells, which have their keys and no types; leave out --key, --row-number and --type");
    }
    TableSchema schema = table;
    if (schema == null) {
      if (!request.create()) {
        throw new BadInputException(
            "no table is named '%s'; create it, or pass --create to make it with the export's families"
                .formatted(request.table()));
      }
      TableSchema.Builder builder = TableSchema.builder();
      survey(portions, Set.of()).stream()
          .flatMap(survey -> survey.guesses().keySet().stream())
          .sorted()
          .distinct()
          .forEach(builder::family);
      schema = builder.build();
    }
    return new Shape(schema, isNew, CellRecords.FIELDS, List.of(), true, false, Map.of());
  }

  private List<Contents> inspect(List<InputFile> files) throws IOException {
    InputOptions given = options;
    List<Task<Batch<Contents>>> tasks = new ArrayList<>();
    for (List<InputFile> view :
        Lists.partition(files, files.size() / (4 * engine.parallelism()) + 1)) {
      List<InputFile> some = List.copyOf(view);
      tasks.add(place -> {
        List<Contents> found = new ArrayList<>();
        for (InputFile file : some) {
          found.add(inspect(file, given, place.conf()));
          place.meter().add(0, 0);
        }
        return new Batch<>(found);
      });
    }
    return run(tasks, (bytes, records) -> {});
  }

  private static Contents inspect(InputFile file, InputOptions options, Configuration conf) {
    try {
      Format format = options.format() == null ? file.format(conf) : options.format();
      if (!format.isText() && file.packing() != Packing.NONE) {
        throw file.failure("this format is read only as it was written; unpack the file first");
      }
      return switch (format) {
        case CSV, TSV, JSONL -> TextPortion.inspect(file, format, options, conf);
        case AVRO -> AvroPortion.inspect(file, options, conf);
        case PARQUET -> ParquetPortion.inspect(file, options, conf);
        case HBASE -> HBasePortion.inspect(file, conf);
      };
    } catch (IOException | RuntimeException e) {
      throw file.unreadable(e);
    }
  }

  private List<Survey> survey(List<Portion> portions, Set<String> settled) throws IOException {
    if (portions.isEmpty()) {
      return List.of();
    }
    boolean strict = request.strict();
    List<Share> shares = shares(portions, Map.of());
    List<Task<Batch<Survey>>> tasks = new ArrayList<>();
    for (Share share : shares) {
      tasks.add(place -> {
        List<Survey> found = new ArrayList<>();
        for (Share.Part part : share.parts()) {
          try {
            found.add(part.portion().survey(place.conf(), settled, strict, place.meter()));
          } catch (IOException | RuntimeException e) {
            throw part.portion().file().unreadable(e);
          }
        }
        return new Batch<>(found);
      });
    }
    return run(tasks, stages.begin("inspecting", Share.bytesOf(shares)));
  }

  private <T extends Serializable> List<T> run(List<Task<Batch<T>>> tasks, Meter meter)
      throws IOException {
    return tasks.isEmpty()
        ? List.of()
        : engine.run(tasks, conf, meter).stream().flatMap(batch -> batch.items().stream()).toList();
  }

  private List<Share> shares(List<Portion> portions, Map<Portion, Long> counts) {
    List<Share.Part> parts = new ArrayList<>();
    long before = 0;
    for (Portion portion : portions) {
      parts.add(new Share.Part(portion, before));
      before += counts.getOrDefault(portion, 0L);
    }
    return Share.of(parts, engine.parallelism());
  }
}
