package dev.ebla.cli.clicks;

import dev.ebla.cli.command.EblaCommand;
import dev.ebla.cli.files.Engines;
import dev.ebla.clicks.ingest.IngestResult;
import dev.ebla.clicks.log.AccessLog;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "ingest",
    description = {
      "Add the hits of access logs to raw_clicks, in one atomic load.",
      "Logs may come in any order. One that was ingested before, even if it has since been"
          + " renamed, gzipped or has grown, counts once."
    },
    footer = "  ebla clicks ingest access.log access.log.1.gz --site example.com")
final class IngestCommand extends EblaCommand {
  @Parameters(
      arity = "1..*",
      paramLabel = "ACCESS_LOG",
      description =
          "A log in the Common or Combined format, or Avro click events; plain or gzipped; a path, or a URL such as hdfs://host/file.")
  private List<String> files = List.of();

  @Option(
      names = "--site",
      paramLabel = "NAME",
      description = "The site of every hit. Default: each line's virtual host, or else 'default'.")
  private @Nullable String site;

  @Option(
      names = "--engine",
      paramLabel = "local|spark|mapreduce",
      description = "All give the same table. Default: local, which uses every core.")
  private Engines.Name engine = Engines.Name.LOCAL;

  @Override
  protected void run() throws IOException {
    List<AccessLog> logs = Pipeline.logs(console(), files, site);
    IngestResult result =
        new Pipeline(client(), console()).load(engine, loader -> loader.ingest(logs));
    console().result(Reports.ingested(result));
  }
}
