package dev.ebla.protocol;

import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;

/**
 * One run of a tablet server.
 *
 * @param id never used again, not even by a restart on the same port
 * @param address the host:port at which clients reach it
 * @param host the name by which schedulers know its machine
 * @param dataNode the transfer host:port of the HDFS datanode beside it, or empty
 */
public record ServerInfo(String id, String address, String host, String dataNode) {
  public void writeTo(ByteWriter out) {
    out.writeString(id).writeString(address).writeString(host).writeString(dataNode);
  }

  public static ServerInfo readFrom(ByteReader in) {
    return new ServerInfo(in.readString(), in.readString(), in.readString(), in.readString());
  }
}
