package dev.ebla.cli.clicks;

import picocli.CommandLine.Command;

/** The steps of the web analytics pipeline. */
@Command(
    name = "clicks",
    description = "Turn access logs into sessions, and sessions into daily summaries.",
    synopsisSubcommandLabel = "COMMAND",
    footer = {
      "  ebla clicks ingest access.log",
      "  ebla clicks summarize",
      "  ebla clicks report --out traffic.html"
    },
    subcommands = {
      IngestCommand.class,
      GenerateCommand.class,
      SummarizeCommand.class,
      ReportCommand.class
    })
public final class ClicksCommand {}
