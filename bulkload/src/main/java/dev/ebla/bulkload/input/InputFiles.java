package dev.ebla.bulkload.input;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.ebla.storage.FileSystems;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** Finds the files that paths, globs and folders name. */
public final class InputFiles {
  private static final Pattern COLUMN_FOLDER = Pattern.compile("([^=]+)=(.*)");
  private static final String HIVE_NULL = "__HIVE_DEFAULT_PARTITION__";

  /** Puts part-2 before part-10, since the order decides which of two duplicates is the last. */
  private static final Comparator<FileStatus> BY_NAME =
      Comparator.comparing((FileStatus status) -> padNumbers(status.getPath().toString()))
          .thenComparing(FileStatus::getPath);

  private final Map<Path, InputFile> found = new LinkedHashMap<>();

  private InputFiles() {}

  /** In the order of the paths, and within each by name. A file named twice is read once. */
  public static List<InputFile> find(List<Path> paths, Configuration conf) throws IOException {
    InputFiles files = new InputFiles();
    for (Path path : paths) {
      FileSystem fs = fileSystemOf(path, conf);
      // A name may have brackets in it without being a glob.
      FileStatus[] matches =
          fs.exists(path) ? new FileStatus[] {fs.getFileStatus(path)} : fs.globStatus(path);
      if (matches == null || matches.length == 0) {
        throw new BadInputException(
            InputFile.show(path) + " does not exist, and no file matches it; check the path");
      }
      // The shell turns * into names, among them _SUCCESS.
      boolean named = paths.size() == 1 && matches[0].getPath().getName().equals(path.getName());
      Arrays.sort(matches, BY_NAME);
      for (FileStatus match : matches) {
        if (named || !isMarker(match, qualify(path, conf))) {
          files.add(fs, match, match.getPath());
        }
      }
    }
    return List.copyOf(files.found.values());
  }

  /** A path with no scheme is on the default file system. */
  public static FileSystem fileSystemOf(Path path, Configuration conf) throws IOException {
    return FileSystems.shared(qualify(path, conf).toUri(), conf);
  }

  public static Path qualify(Path path, Configuration conf) throws IOException {
    return path.getFileSystem(conf).makeQualified(path);
  }

  /** Whether a wildcard has matched a hidden name, or the path names a job's own bookkeeping. */
  private static boolean isMarker(FileStatus match, Path asked) {
    Path found = match.getPath();
    boolean hidden = found.getName().matches("_SUCCESS|_(common_)?metadata|_temporary");
    for (Path pattern = asked; pattern != null && found != null; pattern = pattern.getParent()) {
      hidden |= !found.getName().equals(pattern.getName()) && isHidden(found);
      found = found.getParent();
    }
    return hidden;
  }

  private static boolean isHidden(Path path) {
    String name = path.getName();
    return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
  }

  private void add(FileSystem fs, FileStatus status, Path root) throws IOException {
    Path path = status.getPath();
    if (!status.isDirectory()) {
      found.putIfAbsent(path, new InputFile(path, status.getLen(), columnsOf(path, root)));
      return;
    }
    FileStatus[] children = fs.listStatus(path);
    Arrays.sort(children, BY_NAME);
    for (FileStatus child : children) {
      if (!isHidden(child.getPath())) {
        add(fs, child, root);
      }
    }
  }

  /** From the folders within the root, and those just above it that also have this form. */
  private static Map<String, String> columnsOf(Path file, Path root) {
    Deque<Matcher> folders = new ArrayDeque<>();
    for (Path folder = file.getParent(); folder != null; folder = folder.getParent()) {
      Matcher parts = COLUMN_FOLDER.matcher(folder.getName());
      if (parts.matches()) {
        folders.push(parts);
      } else if (folder.depth() <= root.depth()) {
        break;
      }
    }
    Map<String, String> columns = new LinkedHashMap<>();
    for (Matcher parts : folders) {
      String value = parts.group(2);
      columns.put(unescape(parts.group(1)), value.equals(HIVE_NULL) ? "" : unescape(value));
    }
    return columns;
  }

  /** Hive writes some characters as %XX, but leaves a plus as it is. */
  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  private static String padNumbers(String name) {
    return name.replaceAll("\\d+", "0000000000$0").replaceAll("0*(\\d{11,})", "$1");
  }
}
