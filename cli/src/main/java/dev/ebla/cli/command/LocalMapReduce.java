package dev.ebla.cli.command;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;

/** Settings for MapReduce jobs that run in this process, on every core. */
public final class LocalMapReduce implements AutoCloseable {
  private final Path scratch;
  private final Configuration hadoop = new Configuration();

  public LocalMapReduce() throws IOException {
    scratch = Files.createTempDirectory("ebla-mapreduce-");
    hadoop.set("mapreduce.framework.name", "local");
    hadoop.set("mapreduce.cluster.local.dir", scratch.resolve("local").toString());
    hadoop.set("mapreduce.jobtracker.staging.root.dir", scratch.resolve("staging").toString());
    hadoop.setInt("mapreduce.local.map.tasks.maximum", Runtime.getRuntime().availableProcessors());
    hadoop.setInt("mapreduce.task.io.sort.mb", 16);
    hadoop.setInt("mapreduce.client.completion.pollinterval", 20);
  }

  public Configuration hadoop() {
    return hadoop;
  }

  @Override
  public void close() throws IOException {
    MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
  }
}
