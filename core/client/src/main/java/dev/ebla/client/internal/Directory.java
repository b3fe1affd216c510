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
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Asks whichever server answers: those that the user named, and those that they have named. */
public final class Directory {
  private static final String SCHEME = "ebla://";
  private static final int ANSWER_SECONDS = 5;

  private final String cluster;
  private final List<String> seeds;
  private final Links links;
  private volatile List<String> learned = List.of();
  private volatile String lastToAnswer;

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
    learned = locations.getServersList();
    return locations;
  }

  /** One attempt at each server, until one answers. */
  <T> T ask(Function<DirectoryBlockingStub, T> question) {
    Set<String> servers = new LinkedHashSet<>(List.of(lastToAnswer));
    servers.addAll(seeds);
    servers.addAll(learned);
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
    boolean silent = error.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED;
    String why = silent ? "no answer in " + ANSWER_SECONDS + " s" : failure.getMessage();
    return new EblaException(
        Code.UNREACHABLE,
        "cannot reach %s (%s); check the address, and that the cluster is running"
            .formatted(cluster, why),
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
