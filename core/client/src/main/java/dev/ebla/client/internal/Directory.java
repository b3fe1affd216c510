package dev.ebla.client.internal;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import dev.ebla.client.EblaException;
import dev.ebla.client.EblaException.Code;
import dev.ebla.protocol.wire.DirectoryGrpc;
import dev.ebla.protocol.wire.DirectoryGrpc.DirectoryBlockingStub;
import dev.ebla.protocol.wire.Locations;
import dev.ebla.protocol.wire.Nothing;
import io.grpc.StatusRuntimeException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks whichever server answers: those that the user named, and those that they have named. */
public final class Directory {
  private static final String SCHEME = "ebla://";
  private static final int ANSWER_SECONDS = 5;

  /** Enough to outlast the named ones, and few enough to find a whole cluster silent quickly. */
  private static final int SERVERS_LEARNED = 3;

  private final String cluster;
  private final List<String> seeds;
  private final Links links;
  private volatile List<String> learned = List.of();
  private volatile String lastToAnswer;
  private volatile String lastLost = "";

  Directory(String cluster, List<String> seeds, Links links) {
    this.cluster = cluster;
    this.seeds = seeds;
    this.links = links;
    this.lastToAnswer = seeds.get(0);
  }

  static List<String> parse(String address) {
    try {
      if (address.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
        String list = address.substring(SCHEME.length()).replaceFirst("/$", "");
        List<String> seeds = Splitter.on(',').trimResults().splitToList(list);
        if (seeds.stream().allMatch(Directory::isHostAndPort)) {
          return seeds;
        }
      }
    } catch (IllegalArgumentException e) {
      throw notAnAddress(address, e);
    }
    throw notAnAddress(address, null);
  }

  /** Where the root tablet and the master are now. One attempt. */
  public Locations locate() {
    Locations locations = ask(server -> server.locate(Nothing.getDefaultInstance()));
    List<String> servers = new ArrayList<>(locations.getServersList());
    Collections.shuffle(servers);
    learned = servers.stream().limit(SERVERS_LEARNED).toList();
    return locations;
  }

  /** A frozen server accepts connections, so finding that out again would take seconds. */
  void askLast(String address) {
    lastLost = address;
  }

  /** Tries the servers in turn, until one answers. */
  <T> T ask(Function<DirectoryBlockingStub, T> question) {
    String lost = lastLost;
    List<String> servers =
        Stream.of(List.of(lastToAnswer), seeds, learned)
            .flatMap(List::stream)
            .distinct()
            .collect(Collectors.toCollection(ArrayList::new));
    if (servers.remove(lost)) {
      servers.add(lost);
    }
    // On a busy machine a new JVM can spend the whole first attempt loading classes.
    servers.add(servers.get(0));
    EblaException last = null;
    for (String server : servers) {
      try {
        T answer =
            question.apply(
                DirectoryGrpc.newBlockingStub(links.to(server).channel())
                    .withDeadlineAfter(ANSWER_SECONDS, TimeUnit.SECONDS));
        lastToAnswer = server;
        return answer;
      } catch (StatusRuntimeException e) {
        last = explain(e);
      }
    }
    throw requireNonNull(last);
  }

  /** Throws if another server would do no better. */
  private EblaException explain(StatusRuntimeException error) {
    if (Thread.currentThread().isInterrupted()) {
      throw new EblaException(Code.CANCELLED, "interrupted", error);
    }
    EblaException failure = Failures.of(error);
    if (failure.code() != Code.UNAVAILABLE) {
      throw failure;
    }
    return new EblaException(
        Code.UNREACHABLE,
        "cannot reach %s (%s); check the address, and that the cluster is running"
            .formatted(cluster, failure.getMessage()),
        error);
  }

  private static boolean isHostAndPort(String seed) {
    HostAndPort server = HostAndPort.fromString(seed);
    return server.hasPort() && server.getHost().matches("[\\w.:%-]+");
  }

  private static EblaException notAnAddress(String address, @Nullable Throwable cause) {
    return new EblaException(
        Code.INVALID_ARGUMENT,
        "'" + address + "' is not a cluster's address; write ebla://host:port[,host:port]",
        cause);
  }
}
