package dev.ebla.integration;

import static com.tngtech.archunit.core.importer.ImportOption.Predefined.DO_NOT_INCLUDE_TESTS;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.tools.ToolProvider;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each module may use. A module is known by its package under {@code dev.ebla}. */
class ModuleRulesTest {
  private static final String CORE = "model protocol client storage batch";
  private static final String CONNECTORS = CORE + " spark mapreduce";

  /** Connectors and examples reach servers through the client alone. */
  private static final Map<String, String> MAY_USE =
      Map.ofEntries(
          Map.entry("model", "model"),
          Map.entry("protocol", "model"),
          Map.entry("storage", "model"),
          Map.entry("client", "model protocol"),
          Map.entry("batch", CORE),
          Map.entry("server", CORE),
          Map.entry("spark", CORE),
          Map.entry("mapreduce", CORE),
          Map.entry("bulkload", CONNECTORS),
          Map.entry("clicks", CONNECTORS + " bulkload"),
          Map.entry("testkit", CONNECTORS + " server"));

  @Test
  void theProductKeepsTheRules() {
    JavaClasses product =
        new ClassFileImporter().withImportOption(DO_NOT_INCLUDE_TESTS).importPackages("dev.ebla");

    for (String module : MAY_USE.keySet()) {
      assertThat(product.containPackage("dev.ebla." + module)).as(module).isTrue();
    }
    rules().forEach(rule -> rule.check(product));
  }

  @ParameterizedTest
  @CsvSource({
    "storage, dev.ebla.client.EblaClient, storage uses only",
    "spark, dev.ebla.server.embedded.EmbeddedCluster, spark uses only",
    "server, dev.ebla.cli.Ebla, server uses only",
    "model, java.nio.file.Path, the model does no I/O",
    "storage, io.grpc.Channel, RPC",
    "client, org.apache.hadoop.fs.Path, Hadoop",
    "client, org.apache.zookeeper.ZooKeeper, ZooKeeper",
    "batch, org.apache.spark.sql.Row, Spark",
    "batch, org.apache.hadoop.mapreduce.Job, MapReduce",
    "unknown, java.lang.String, every module is listed",
    "model.unmarked, java.lang.String, NullMarked"
  })
  void aClassThatBreaksARuleIsCaught(String place, String uses, String rule, @TempDir Path folder)
      throws IOException {
    Path source = folder.resolve("Stray.java");
    Files.writeString(source, "package dev.ebla.%s; class Stray { %s f; }".formatted(place, uses));
    String[] arguments = {"-proc:none", "-d", folder.toString(), source.toString()};
    assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments)).isZero();
    JavaClasses stray = new ClassFileImporter().importPath(folder);

    assertThatThrownBy(() -> rules().forEach(each -> each.allowEmptyShould(true).check(stray)))
        .hasMessageContaining(rule)
        .hasMessageContaining("Stray");
  }

  private static List<ArchRule> rules() {
    List<ArchRule> rules = new ArrayList<>();
    String modules = String.join(" ", MAY_USE.keySet()) + " cli";
    rules.add(
        classes().should().resideInAnyPackage(packages(modules)).as("every module is listed here"));
    MAY_USE.forEach((module, below) ->
        rules.add(
            noClasses()
                .that()
                .resideInAnyPackage(packages(module))
                .should()
                .dependOnClassesThat(
                    JavaClass.Predicates.resideInAPackage("dev.ebla..")
                        .and(
                            JavaClass.Predicates.resideOutsideOfPackages(
                                packages(module + " " + below))))
                .as(module + " uses only " + below)));
    rules.add(
        noClasses()
            .that()
            .resideInAnyPackage(packages("model"))
            .should()
            .dependOnClassesThat()
            .haveNameMatching("java\\.(net\\.|nio\\.(file|channels)\\.|io\\..*File).*")
            .as("the model does no I/O"));
    rules.add(only("protocol client server", "use RPC", "io.grpc.."));
    rules.add(only("server testkit", "use ZooKeeper", "org.apache.zookeeper..", "..curator.."));
    rules.add(
        only("spark bulkload clicks cli testkit", "use Spark", "org.apache.spark..", "scala.."));
    rules.add(
        only(
            "mapreduce bulkload clicks cli testkit",
            "use MapReduce",
            "org.apache.hadoop.mapreduce.."));
    rules.add(
        only(
            "storage batch server spark mapreduce bulkload clicks cli testkit",
            "use Hadoop",
            "org.apache.hadoop.."));
    rules.add(everyPackageIsNullMarked());
    return rules;
  }

  private static ArchRule only(String modules, String what, String... libraries) {
    return noClasses()
        .that()
        .resideOutsideOfPackages(packages(modules))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(libraries)
        .as("only " + modules + " " + what);
  }

  private static ArchRule everyPackageIsNullMarked() {
    return classes()
        .that()
        .resideOutsideOfPackage("dev.ebla.protocol.wire") // Generated by protoc.
        .should(
            ArchConditions.be(
                DescribedPredicate.<JavaClass>describe(
                    "in a @NullMarked package",
                    type -> type.getPackage().isAnnotatedWith(NullMarked.class))));
  }

  private static String[] packages(String modules) {
    return Arrays.stream(modules.split(" "))
        .map(module -> "dev.ebla." + module + "..")
        .toArray(String[]::new);
  }
}
