package dev.ebla.engines;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.Admin;
import dev.ebla.model.Bytes;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowSet;
import dev.ebla.model.Selection;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.testkit.EblaExtension;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Compiles and runs the job that docs/porting.md prints. */
class PortingGuideTest {
  private static final Pattern LISTING =
      Pattern.compile("## On Ebla\\s+```java(.*?)```", Pattern.DOTALL);

  @RegisterExtension static EblaExtension ebla = EblaExtension.embedded();

  @Test
  void thePortedJobSumsEachSitesEnglishPages(@TempDir Path folder) throws Exception {
    Admin admin = ebla.client().admin();
    admin.createTable("pages", TableSchema.builder().family("page").build(), List.of());
    admin.createTable(
        "sites", TableSchema.builder().family("stats").build(), List.of(Bytes.utf8("org.b")));
    ebla.client()
        .table("pages")
        .mutateAll(
            List.of(
                page("com.outside/", "en", "1"),
                page("org.a/", "en", "123"),
                page("org.a/about", "en", "1234"),
                page("org.a/de", "de", "en"),
                RowMutation.builder("org.a/unknown").set("page", "html", "1").build(),
                RowMutation.builder("org.b/empty").set("page", "lang", "en").build()));
    Matcher listing = LISTING.matcher(Files.readString(Path.of("../../docs/porting.md")));
    assertThat(listing.find()).isTrue();
    Path source = Files.writeString(folder.resolve("SiteSizes.java"), listing.group(1));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", source.toString()))
        .isZero();

    ClassLoader tests = Thread.currentThread().getContextClassLoader();
    try (URLClassLoader compiled = new URLClassLoader(new URL[] {folder.toUri().toURL()}, tests)) {
      Thread.currentThread().setContextClassLoader(compiled);
      Tool job = (Tool) compiled.loadClass("SiteSizes").getConstructor().newInstance();
      assertThat(ToolRunner.run(ebla.hadoopConfiguration(), job, new String[] {ebla.address()}))
          .isZero();
    } finally {
      Thread.currentThread().setContextClassLoader(tests);
    }

    assertThat(ebla.client().table("sites").scan(RowSet.ALL, Selection.ALL_VERSIONS))
        .extracting(row -> row.key() + "=" + row.cells().get(0).value().toLong())
        .containsExactly("org.a=7", "org.b=0");
  }

  private static RowMutation page(String key, String language, String html) {
    return RowMutation.builder(key).set("page", "lang", language).set("page", "html", html).build();
  }
}
