package dev.ebla.server.node;

import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.coordination.Zk;
import dev.ebla.server.metadata.Metadata;
import java.io.IOException;
import java.util.List;
import org.apache.hadoop.fs.Path;

/**
 * Ties a root folder to its ZooKeeper nodes. With the wrong ones a cluster would look empty, and
 * the collector would take every file for garbage.
 */
final class ClusterIdentity {
  private static final String NODE = "cluster-id";
  private static final String MARKER = "cluster-";

  private ClusterIdentity() {}

  /** Marks both with one id if both are new. Any number of processes may do so at once. */
  static void verify(Zk zk, Folders folders) throws IOException {
    boolean hasTablets = Metadata.root(zk).isPresent();
    List<String> names =
        folders.list(".").stream().map(child -> child.getPath().getName()).toList();
    if (names.isEmpty() && !hasTablets) {
      zk.change().create(NODE, out -> out.writeString(LeaseId.randomHex())).commit();
      Path marker = folders.path(MARKER + zk.read(NODE).orElseThrow().fields().readString());
      // A folder, because several processes can create one at once.
      if (!folders.fs().mkdirs(marker)) {
        throw new IOException("cannot create " + marker);
      }
      return;
    }
    zk.catchUp();
    if (zk.read(NODE).filter(id -> names.contains(MARKER + id.fields().readString())).isPresent()) {
      return;
    }
    String problem;
    if (names.stream().anyMatch(name -> name.startsWith(MARKER))) {
      problem = "holds a cluster that this ZooKeeper does not know";
    } else if (hasTablets) {
      problem = "is not the root of the cluster that ZooKeeper describes";
    } else {
      problem = "holds other files, and a new cluster needs an empty folder";
    }
    throw new IOException(
        "%s %s; check the settings 'root', 'zookeeper' and 'zookeeper.path'"
            .formatted(folders.root(), problem));
  }
}
