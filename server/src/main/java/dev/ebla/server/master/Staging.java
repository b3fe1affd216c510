package dev.ebla.server.master;

import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.tablet.Slice;
import dev.ebla.model.tablet.SliceStack;
import dev.ebla.server.coordination.LeaseId;
import dev.ebla.server.node.Folders;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsAction;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.DistributedFileSystem;

/** The folder in which an attempt at a load writes its files, and the master's taking of them. */
final class Staging {
  /** A job may run as any user. Its folder is open to all, under a name that none can list. */
  private static final FsPermission UNLISTED = new FsPermission("711");

  private static final FsPermission OPEN = new FsPermission("777");

  /** Each is a layer that reads consult, and part of a METADATA row, until it is compacted. */
  private static final int MOST_OVERLAPPING = 1000;

  private static final String ADOPTED = ".adopted";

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
    openRoot();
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
    }
    if (fs instanceof DistributedFileSystem hdfs && fs.exists(loaded)) {
      fs.setPermission(loaded, usualForFolders());
      adopt(hdfs, loaded);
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
    for (LocalityGroup group : table.schema().groups()) {
      if (slices.depth(group.id()) > MOST_OVERLAPPING) {
        throw new IllegalArgumentException(
            "nothing was loaded: %d files overlap, above the limit of %d; partition the rows by key, or use fewer tasks"
                .formatted(slices.depth(group.id()), MOST_OVERLAPPING));
      }
    }
    Map<String, Long> lengths = folders.filesUnder(folder);
    List<Slice> found = new ArrayList<>();
    for (Slice slice : slices.slices()) {
      if (!slice.file().startsWith(staging) || slice.file().indexOf('/', staging.length()) >= 0) {
        throw refusal(slice, "is not in the attempt's folder " + staging);
      }
      String file = folder + "/" + slice.file().substring(staging.length());
      Long length = lengths.get(file);
      if (length == null) {
        throw refusal(slice, "does not exist");
      }
      if (!file.endsWith(".sst")) {
        throw refusal(slice, "does not end in .sst");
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

  /**
   * Gives the servers' user the files of the job's, who could otherwise still append to them. Only
   * a superuser can change an owner, so each file's blocks are moved into a new file, with no
   * copying. HDFS refuses that in an encryption zone.
   */
  private static void adopt(DistributedFileSystem hdfs, Path folder) throws IOException {
    for (FileStatus left : hdfs.listStatus(folder, file -> file.getName().endsWith(ADOPTED))) {
      String name = left.getPath().getName();
      // This does nothing if the job's file still has the blocks.
      hdfs.rename(
          left.getPath(), new Path(folder, name.substring(0, name.length() - ADOPTED.length())));
    }
    String user = hdfs.getFileStatus(folder).getOwner();
    for (FileStatus status : hdfs.listStatus(folder, file -> file.getName().endsWith(".sst"))) {
      if (status.isFile()
          && status.getLen() > 0
          && !status.getOwner().equals(user)
          && !status.isEncrypted()) {
        Path own = status.getPath().suffix(ADOPTED);
        hdfs.createFile(own).overwrite(true).blockSize(status.getBlockSize()).build().close();
        hdfs.concat(own, new Path[] {status.getPath()});
        if (!hdfs.rename(own, status.getPath())) {
          throw new IOException("cannot rename " + own + " to " + status.getPath());
        }
      }
    }
  }

  /**
   * Lets other users pass through a root that only the servers' umask has closed. That umask keeps
   * all else in it closed too, whereas a root that was closed by hand may be all that protects the
   * tables.
   */
  private void openRoot() throws IOException {
    FsPermission usual = usualForFolders();
    if (!usual.getOtherAction().implies(FsAction.EXECUTE)) {
      FileStatus root = fs.getFileStatus(folders.root());
      if (root.getPermission().equals(usual)
          && root.getOwner().equals(fs.getFileStatus(folders.path(Folders.STAGING)).getOwner())) {
        permit(folders.root(), new FsPermission((short) (usual.toShort() | UNLISTED.toShort())));
      }
    }
  }

  private FsPermission usualForFolders() {
    return FsPermission.getDirDefault().applyUMask(FsPermission.getUMask(fs.getConf()));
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
