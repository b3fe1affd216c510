package dev.ebla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class UsageTest {
  @TempDir Path folder;

  static Stream<String> commands() {
    return namesBelow(new CommandLine(Ebla.class));
  }

  private static Stream<String> namesBelow(CommandLine command) {
    return Stream.concat(
        Stream.of(command.getCommandSpec().qualifiedName()),
        command.getSubcommands().values().stream().flatMap(UsageTest::namesBelow));
  }

  @ParameterizedTest
  @MethodSource("commands")
  void everyCommandHasHelpWithAnExample(String command) {
    String[] arguments = (command + " --help").substring("ebla ".length()).split(" ");

    assertThat(new Shell(folder, null).ok(arguments))
        .contains("--cluster", "--verbose", "Example:\n  " + command);
  }

  @Test
  void aloneItListsTheCommands() {
    Shell.Result result = new Shell(folder, null).run();

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.err()).contains("Commands:", "scan");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "scna t|try 'scan'",
        "get t|Missing required parameter: 'ROW'; see 'ebla get --help'",
        "scan t --limt 3|try '--limit'",
        "scan t --limit -1|not a whole number from 0 up",
        "get t r --versions 0|not a whole number from 1 up",
        "set t r f:q=v --timestamp -1|not a whole number from 0 up",
        "tables --format xml|xml",
        "create t|--family",
        "create t --family f:versions=x --cluster c|is not a rule",
        "create t --family f --family f --cluster c|two families",
        "create a/b --family f --cluster c|not a table name",
        "get t \uFFFD --cluster c|is not UTF-8",
        "sql --file absent.sql --cluster c|absent.sql does not exist",
        "tables|./ebla-data does not exist"
      })
  void aMistakeGetsOneLineAndCreatesNothing(String arguments, String message) {
    assertThat(new Shell(folder, null).fails(arguments.split(" "))).contains(message);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "ebla:/", "hdfs://"})
  void aMistypedAddressIsNotADirectory(String scheme) throws IOException {
    try (ServerSocket own = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = scheme + "127.0.0.1:" + own.getLocalPort();

      assertThat(new Shell(folder, null).fails("tables", "--cluster", address))
          .contains("set --cluster to ebla://host:port");
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void anUnreachableClusterGetsOneLine() throws IOException {
    try (Socket notListening = new Socket()) {
      notListening.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      String address = "ebla://127.0.0.1:" + notListening.getLocalPort();

      assertThat(new Shell(folder, address).fails("tables")).contains("cannot reach " + address);
    }
  }

  @Test
  void anEmptySettingIsNotTheWorkingFolder() {
    assertThat(new Shell(folder, "").fails("tables")).contains("set EBLA_CLUSTER to");
  }

  @Test
  void verboseAddsTheStackTraceBeforeOrAfterTheCommand() {
    Shell shell = new Shell(folder, null);

    assertThat(shell.run("--verbose", "tables").err()).contains("\tat dev.ebla.cli");
    assertThat(shell.run("tables", "--verbose").err()).contains("\tat dev.ebla.cli");
  }
}
