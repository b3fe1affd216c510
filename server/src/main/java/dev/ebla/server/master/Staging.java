package dev.ebla.server.master;

import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;

/** The folder in which an attempt at a load writes its files, and the master's taking of them. */
final class Staging {
  /** A job may run as any user. Its folder is open to all, under a name that none can list. */
  private static final FsPermission UNLISTED = new FsPermission("711");

  private static final FsPermission OPEN = new FsPermission("777");
  private static final FsPermission READ_ONLY = new FsPermission("755");

  private final Folders folders;
  private final FileSystem fs;
  private final LeaseId attempt;

  Staging(Folders folders, LeaseId attempt) {
    this.folders = folders;
    this.fs = folders.fs();
    this.attempt = attempt;
  }

  void create() throws IOException {
    Path staged = folders.path(Folders.staging(attempt));
    if (!fs.mkdirs(staged)) {
      throw new IOException("cannot create " + staged);
    }
    permit(staged.getParent(), UNLISTED);
    permit(staged, OPEN);
  }

  /**
   * Moves the folder in among the table's files, where the job's clean-up and its late tasks do not
   * reach, and returns the slices under their new names. It is safe to repeat.
   */
  SliceStack take(TableDescriptor table, SliceStack slices) throws IOException {
    Path staged = folders.path(Folders.staging(attempt));
    Path loaded = folders.path(Folders.loaded(attempt));
    if (!fs.exists(loaded) && fs.exists(staged)) {
      // Checked here too, so that a refused commit leaves the files where the job put them.
      check(table, slices, Folders.staging(attempt));
      if (!fs.mkdirs(loaded.getParent()) || !fs.rename(staged, loaded)) {
        throw new IOException("cannot move " + staged + " to " + loaded);
      }
      permit(loaded, READ_ONLY);
    }
    return check(table, slices, Folders.loaded(attempt));
  }

  void delete() throws IOException {
    folders.delete(Folders.staging(attempt));
  }

  /** The slices as files of {@code folder}, each of which must be there, whole. */
  private SliceStack check(TableDescriptor table, SliceStack slices, String folder)
      throws IOException {
    String staging = Folders.staging(attempt) + "/";
    Map<String, Long> lengths = folders.filesUnder(folder);
    List<Slice> found = new ArrayList<>();
    for (Slice slice : slices.slices()) {
      if (!slice.file().startsWith(staging)) {
        throw refusal(slice, "is not in the attempt's folder " + staging);
      }
      String file = folder + "/" + slice.file().substring(staging.length());
      Long length = lengths.get(file);
      if (length == null) {
        throw refusal(slice, "does not exist");
      }
      if (length != slice.fileBytes()) {
        throw refusal(slice, "has " + length + " bytes, not " + slice.fileBytes());
      }
      if (table.schema().groups().stream().noneMatch(group -> group.id() == slice.groupId())) {
        throw refusal(slice, "is of a locality group that the table does not have");
      }
      found.add(slice.withFile(file));
    }
    return new SliceStack(found);
  }

  /** A local folder has one user, and opening it would let others on the machine add files. */
  private void permit(Path folder, FsPermission permission) throws IOException {
    if (!"file".equals(fs.getUri().getScheme())) {
      fs.setPermission(folder, permission);
    }
  }

  private static IllegalArgumentException refusal(Slice slice, String problem) {
    return new IllegalArgumentException("nothing was loaded: " + slice.file() + " " + problem);
  }
}
