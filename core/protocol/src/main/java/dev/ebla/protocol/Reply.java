package dev.ebla.protocol;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import io.grpc.Status;

/**
 * The answer to a {@link Call}.
 *
 * @param body the result, or the message of a failure in UTF-8
 */
public record Reply(long id, Status.Code code, Bytes body) {
  public void writeTo(ByteWriter out) {
    out.writeVarint(id).writeByte(code.value()).writeBytes(body);
  }

  public static Reply readFrom(ByteReader in) {
    return new Reply(
        in.readVarint(), Status.fromCodeValue(in.readByte()).getCode(), in.readBytes());
  }
}
