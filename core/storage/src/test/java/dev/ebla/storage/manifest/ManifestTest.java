package dev.ebla.storage.manifest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.ebla.model.Bytes;
import dev.ebla.model.RowRange;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.storage.FileSystems;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ManifestTest {
  @Test
  void readsWhatWasWrittenAndRefusesAnyDamage(@TempDir java.nio.file.Path dir) throws IOException {
    RowRange low = new RowRange(Bytes.EMPTY, Bytes.utf8("m"));
    SliceStack stack = new SliceStack(List.of(new Slice(1, "tables/2/a.sst", 99, low, 5)));
    Manifest manifest =
        new Manifest(
            new TableDescriptor(2, "t", TableSchema.builder().family("f").build()),
            123,
            List.of(
                new Manifest.Tablet(low, "a.example", stack),
                new Manifest.Tablet(
                    RowRange.from(Bytes.utf8("m")), "b.example", SliceStack.EMPTY)));
    java.nio.file.Path local = dir.resolve("one.manifest");
    Path file = new Path(local.toUri());
    try (FileSystem fs = FileSystems.open(dir.toUri(), new Configuration(false))) {
      manifest.write(fs, file);
      assertThat(Manifest.read(fs, file)).isEqualTo(manifest);

      byte[] whole = Files.readAllBytes(local);
      for (int i = 0; i < whole.length; i++) {
        byte[] changed = whole.clone();
        changed[i]++;
        for (byte[] damaged : List.of(changed, Arrays.copyOf(whole, i))) {
          Files.write(local, damaged);
          assertThatThrownBy(() -> Manifest.read(fs, file))
              .isInstanceOf(IOException.class)
              .hasMessageContaining("one.manifest");
        }
      }
    }
  }
}
