package dev.ebla.benchmarks.accumulo.server;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.accumulo.core.conf.Property;
import org.apache.accumulo.minicluster.MemoryUnit;
import org.apache.accumulo.minicluster.ServerType;
import org.apache.accumulo.miniclusterImpl.MiniAccumuloClusterImpl;
import org.apache.accumulo.miniclusterImpl.MiniAccumuloConfigImpl;

/**
 * ZooKeeper, a manager, a garbage collector and a tablet server, each a child of this JVM. Its
 * address is the path of its client properties.
 */
public final class AccumuloServer {
  /** The mini cluster shrinks these for unit tests. */
  private static final List<Property> PRODUCTION_DEFAULTS =
      List.of(
          Property.TSERV_MAXMEM,
          Property.TSERV_WAL_MAX_SIZE,
          Property.TSERV_MAJC_DELAY,
          Property.GC_CYCLE_DELAY,
          Property.GC_CYCLE_START,
          Property.GENERAL_MICROMETER_ENABLED);

  private AccumuloServer() {}

  public static void main(String[] args) throws Exception {
    Path folder = Path.of("mini").toAbsolutePath();
    MiniAccumuloConfigImpl config = new MiniAccumuloConfigImpl(folder.toFile(), "benchmark");
    config.setProperty("rpc.bind.addr", "127.0.0.1");
    config.setNumTservers(1);
    config.setMemory(ServerType.TABLET_SERVER, 4, MemoryUnit.GIGABYTE);
    config.setProperty(Property.INSTANCE_VOLUMES, args[0]);
    config.setProperty(Property.TABLE_FILE_REPLICATION, "1");
    for (Property property : PRODUCTION_DEFAULTS) {
      config.setProperty(property, property.getDefaultValue());
    }
    config.setProperty(
        Property.TSERV_DATACACHE_SIZE, Long.parseLong(args[1]) > 0 ? args[1] : "25%");
    config.setProperty(Property.TSERV_INDEXCACHE_SIZE, "5%");
    new MiniAccumuloClusterImpl(config).start();
    Files.writeString(Path.of("ready"), config.getClientPropsFile().toString());
    Thread.currentThread().join();
  }
}
