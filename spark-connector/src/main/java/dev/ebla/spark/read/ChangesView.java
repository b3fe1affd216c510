package dev.ebla.spark.read;

import com.google.common.base.Suppliers;
import dev.ebla.batch.changes.ChangeSplit;
import dev.ebla.batch.query.ChangeColumns;
import dev.ebla.batch.query.Condition;
import dev.ebla.batch.query.KeyRanges;
import dev.ebla.batch.query.Query;
import dev.ebla.batch.query.Reading;
import dev.ebla.batch.query.ScanSize;
import dev.ebla.model.RowSet;
import dev.ebla.model.schema.Field;
import dev.ebla.spark.cluster.Hold;
import dev.ebla.spark.cluster.Version;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The rows of a view that differ between the snapshots that a read's options name. */
public record ChangesView(Version.Live version, View base, CaseInsensitiveStringMap options)
    implements View {
  public static final String FROM = "from";
  public static final String TO = "to";

  public ChangesView {
    if (base.fields().stream()
        .anyMatch(f -> f.name().equalsIgnoreCase(ChangeColumns.TYPE.name()))) {
      throw new IllegalArgumentException(
          "to read this table's changes, rename its column " + ChangeColumns.TYPE.name());
    }
  }

  @Override
  public List<Field> fields() {
    return Stream.concat(base.fields().stream(), Stream.of(ChangeColumns.TYPE)).toList();
  }

  @Override
  public List<Field> order() {
    return base.order();
  }

  @Override
  public KeyRanges ranges(Condition condition) {
    return base.ranges(condition);
  }

  @Override
  public Plan plan(RowSet rows, Query query) {
    Supplier<Hold> from = Suppliers.memoize(() -> named(options.getOrDefault(FROM, "")));
    Supplier<Hold> to =
        options.containsKey(TO)
            ? Suppliers.memoize(() -> named(options.getOrDefault(TO, "")))
            : version.claim(rows, null);
    return (some, hint) -> {
      if (!options.containsKey(FROM)) {
        throw new IllegalArgumentException(
            "changes need the option 'from', a snapshot's name; 'to' is another, or else now");
      }
      return parts(from.get(), to.get(), some);
    };
  }

  @Override
  public Optional<ScanSize> size(RowSet rows, List<Field> wanted) {
    return Optional.empty();
  }

  @Override
  public MicroBatchStream stream(String checkpoint, PartitionReaderFactory readers) {
    if (options.containsKey(TO)) {
      throw new IllegalArgumentException("a stream of changes has no end, so it takes no 'to'");
    }
    return new ChangeStream(this, checkpoint, readers);
  }

  Hold named(String snapshot) {
    return version.at(snapshot).hold();
  }

  List<? extends Part> parts(Hold from, Hold to, RowSet rows) {
    version.checkUnchanged(from.snapshot().table(), List.of());
    version.checkUnchanged(to.snapshot().table(), List.of());
    return to.changesSince(from, rows, version.spark()).stream()
        .map(split -> new ChangesPart(split.encode(), split.host(), base.fields()))
        .toList();
  }

  private record ChangesPart(byte[] split, String host, List<Field> compared) implements Part {
    @Override
    public Reading open(Configuration conf, Query query) throws IOException {
      return ChangeColumns.read(ChangeSplit.decode(split), conf, compared, query.input());
    }
  }
}
