package dev.ebla.server.node;

import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.protocol.ServerInfo;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.BlockLocation;

/**
 * How much of a tablet lies on a server's own datanode. It remembers each file that it looks up.
 */
public final class BlockLocality {
  private final Folders folders;
  private final Map<String, List<BlockLocation>> blocks = new HashMap<>();

  public BlockLocality(Folders folders) {
    this.folders = folders;
  }

  /** From 0 to 1, by the sizes of the files. It is 1 where there is nothing to be near. */
  public double of(SliceStack stack, ServerInfo server) throws IOException {
    if (server.dataNode().isEmpty()) {
      return 1;
    }
    long near = 0;
    long total = 0;
    for (Slice slice : stack.slices()) {
      for (BlockLocation block : blocksOf(slice)) {
        total += block.getLength();
        if (List.of(block.getNames()).contains(server.dataNode())
            || List.of(block.getHosts()).contains(server.host())) {
          near += block.getLength();
        }
      }
    }
    return total == 0 ? 1 : (double) near / total;
  }

  private List<BlockLocation> blocksOf(Slice slice) throws IOException {
    List<BlockLocation> found = blocks.get(slice.file());
    if (found == null) {
      try {
        found =
            List.of(
                folders
                    .fs()
                    .getFileBlockLocations(folders.path(slice.file()), 0, slice.fileBytes()));
      } catch (FileNotFoundException compactedSince) {
        found = List.of();
      }
      blocks.put(slice.file(), found);
    }
    return found;
  }
}
