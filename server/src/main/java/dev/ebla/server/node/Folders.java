package dev.ebla.server.node;

import dev.ebla.server.coordination.LeaseId;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Where things are under a cluster's root. Names are relative, so a root can be moved. */
public record Folders(FileSystem fs, Path root) {
  public static final String TABLES = "tables";
  public static final String STAGING = "staging";
  public static final String LOGS = "logs";
  public static final String FENCED = ".fenced";

  public static String table(long tableId) {
    return TABLES + "/" + tableId;
  }

  /** The table in whose folder a file is. */
  public static long tableOf(String file) {
    int start = TABLES.length() + 1;
    return Long.parseLong(file, start, file.indexOf('/', start), 10);
  }

  public static String newSSTable(long tableId) {
    return table(tableId) + "/" + LeaseId.randomHex() + ".sst";
  }

  public static String manifest(LeaseId snapshot) {
    return table(snapshot.tableId()) + "/" + snapshot + ".manifest";
  }

  public static String staging(LeaseId attempt) {
    return STAGING + "/" + attempt;
  }

  /** Where the master moves an attempt's staging folder before it commits. */
  public static String loaded(LeaseId attempt) {
    return table(attempt.tableId()) + "/" + attempt;
  }

  public Path path(String name) {
    return new Path(root, name);
  }

  public Path log(String serverId) {
    return path(LOGS + "/" + serverId);
  }

  public Path fencedLog(String serverId) {
    return log(serverId).suffix(FENCED);
  }

  /** What is directly in a folder; nothing if it does not exist. */
  public List<FileStatus> list(String folder) throws IOException {
    try {
      return List.of(fs.listStatus(path(folder)));
    } catch (FileNotFoundException e) {
      return List.of();
    }
  }

  /** The names and lengths of the files at any depth in a folder. */
  public Map<String, Long> filesUnder(String folder) throws IOException {
    Map<String, Long> files = new HashMap<>();
    for (FileStatus child : list(folder)) {
      String name = folder + "/" + child.getPath().getName();
      if (child.isDirectory()) {
        files.putAll(filesUnder(name));
      } else {
        files.put(name, child.getLen());
      }
    }
    return files;
  }

  /** Deletes a file, or a folder and all in it, if it exists. */
  public void delete(String name) throws IOException {
    fs.delete(path(name), true);
  }
}
