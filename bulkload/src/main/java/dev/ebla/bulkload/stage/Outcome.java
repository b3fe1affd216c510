package dev.ebla.bulkload.stage;

import com.google.common.collect.Lists;
import dev.ebla.model.tablet.Slice;
import java.io.Serializable;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.hadoop.fs.Path;

/**
 * What some tasks have done. Only those of the attempts that an engine accepts are added up.
 *
 * @param slices newest first
 * @param records those that were read, the rejected included
 * @param written the rows, or cells, that stand in the slices
 * @param rejects for each share that had any, the file of its rejected records
 */
public record Outcome(
    List<Slice> slices, long records, long rejected, long written, SortedMap<Integer, Path> rejects)
    implements Serializable {
  static Outcome staged(List<Slice> slices, long written) {
    return new Outcome(slices, 0, 0, written, new TreeMap<>());
  }

  /** Takes outcomes in the order of the input. */
  public static Outcome sum(List<Outcome> parts) {
    SortedMap<Integer, Path> rejects = new TreeMap<>();
    parts.forEach(part -> rejects.putAll(part.rejects));
    return new Outcome(
        Lists.reverse(parts).stream().flatMap(part -> part.slices.stream()).toList(),
        parts.stream().mapToLong(Outcome::records).sum(),
        parts.stream().mapToLong(Outcome::rejected).sum(),
        parts.stream().mapToLong(Outcome::written).sum(),
        rejects);
  }
}
