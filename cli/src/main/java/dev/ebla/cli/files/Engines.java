package dev.ebla.cli.files;

import com.google.common.io.Closer;
import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.engine.LocalEngine;
import dev.ebla.bulkload.engine.MapReduceEngine;
import dev.ebla.bulkload.engine.SparkEngine;
import dev.ebla.cli.command.CommandException;
import dev.ebla.cli.command.LocalMapReduce;
import dev.ebla.cli.sql.LocalSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;

/** Starts what a load runs on. All that it starts is given to a {@link Closer}. */
public final class Engines {
  /** As {@code --engine} takes them. */
  public enum Name {
    LOCAL,
    SPARK,
    MAPREDUCE
  }

  /** YARN does not say how much of it a job will get. Large inputs get more tasks anyway. */
  private static final int TASKS_ON_YARN = 32;

  private Engines() {}

  public static Configuration configuration(Name name, Closer closer) throws IOException {
    if (name != Name.MAPREDUCE || isYarnNamed()) {
      return new Configuration();
    }
    LocalMapReduce local = new LocalMapReduce();
    closer.register(local::close);
    return local.hadoop();
  }

  public static Engine start(Name name, Path tempFolder, Closer closer) throws IOException {
    return switch (name) {
      case LOCAL -> {
        if (!Files.isDirectory(tempFolder)) {
          throw new CommandException(tempFolder + " is not a folder; name one with --temp-dir");
        }
        yield new LocalEngine(tempFolder);
      }
      case SPARK -> OnSpark.start(closer);
      case MAPREDUCE ->
          new MapReduceEngine(
              isYarnNamed() ? TASKS_ON_YARN : Runtime.getRuntime().availableProcessors());
    };
  }

  private static boolean isYarnNamed() {
    return MRConfig.YARN_FRAMEWORK_NAME.equals(new JobConf().get(MRConfig.FRAMEWORK_NAME));
  }

  /** Apart, so that the other engines open none of Spark's jars. */
  private static final class OnSpark {
    static Engine start(Closer closer) throws IOException {
      LocalSpark spark = new LocalSpark("");
      closer.register(spark::close);
      return new SparkEngine(spark.session());
    }
  }
}
