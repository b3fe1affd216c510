package dev.ebla.engines.jobs;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.v2.MiniMRYarnCluster;

/** Runs YARN with the settings in a file, which it replaces with those that a client needs. */
public final class YarnCluster {
  private YarnCluster() {}

  public static void main(String[] arguments) throws IOException {
    Path file = Path.of(arguments[0]);
    Configuration conf = new Configuration();
    conf.addResource(file.toUri().toURL());
    MiniMRYarnCluster yarn = new MiniMRYarnCluster("yarn", 2);
    yarn.init(conf);
    yarn.start();
    ByteArrayOutputStream settings = new ByteArrayOutputStream();
    yarn.getConfig().writeXml(settings);
    Files.write(file, settings.toByteArray());
    System.out.println("ready");
    // Standard input ends with the test's process, however that ends.
    System.in.readAllBytes();
    System.exit(0);
  }
}
