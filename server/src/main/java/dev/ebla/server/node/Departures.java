package dev.ebla.server.node;

import com.google.common.collect.Sets;
import dev.ebla.client.internal.Connection;
import dev.ebla.protocol.ServerInfo;
import dev.ebla.server.coordination.Members;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Ends a process's calls to the servers that have lost their locks. A frozen one breaks no
 * connection, so each step of its recovery would otherwise first wait for a ping to fail.
 */
final class Departures implements Rpc.Action {
  private final Members members;
  private final Connection connection;
  private Set<String> addresses = Set.of();

  Departures(Members members, Connection connection) {
    this.members = members;
    this.connection = connection;
  }

  @Override
  public void run() {
    Set<String> live =
        members.liveServers().values().stream()
            .map(ServerInfo::address)
            .collect(Collectors.toSet());
    Sets.difference(addresses, live).forEach(connection::abandon);
    addresses = live;
  }
}
