package dev.ebla.server;

import static dev.ebla.server.Fixtures.SCHEMA;
import static dev.ebla.server.Fixtures.contents;
import static dev.ebla.server.Fixtures.keys;
import static dev.ebla.server.Fixtures.load;
import static dev.ebla.server.Fixtures.putAll;
import static dev.ebla.server.Fixtures.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.client.EblaClient;
import dev.ebla.client.Table;
import dev.ebla.model.RowSet;
import dev.ebla.server.embedded.EmbeddedCluster;
import dev.ebla.server.embedded.EmbeddedOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecoveryTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void writesAndLoadsSurviveARestart(boolean crash) throws IOException {
    Map<String, String> expected = new TreeMap<>();
    for (int run = 0; run < 3; run++) {
      try (EmbeddedCluster cluster =
              EmbeddedCluster.start(dir, EmbeddedOptions.DEFAULTS.withServers(2));
          EblaClient client = EblaClient.connect(cluster.address())) {
        if (run == 0) {
          client.admin().createTable("t", SCHEMA, keys("g", "p"));
        }
        Table table = client.table("t");
        assertThat(contents(table)).isEqualTo(expected);
        load(client, "t", rows("loaded" + run, "a", "h" + run, "x"), RowSet.NONE);
        expected.putAll(rows("loaded" + run, "a", "h" + run, "x"));
        client.admin().split("t", keys("h" + run, "c"));
        putAll(table, rows("put" + run, "b" + run, "i", "x"));
        expected.putAll(rows("put" + run, "b" + run, "i", "x"));
        assertThat(contents(table)).isEqualTo(expected);
        if (crash) {
          cluster.kill();
        }
      }
    }
  }
}
