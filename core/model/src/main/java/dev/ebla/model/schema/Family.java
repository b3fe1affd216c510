package dev.ebla.model.schema;

import dev.ebla.model.Bytes;
import dev.ebla.model.codec.ByteReader;
import dev.ebla.model.codec.ByteWriter;
import java.util.List;

/**
 * A column family. Stored cells carry the id, which a table never uses twice, so a dropped family's
 * cells cannot come back under its name.
 *
 * @param dropped the qualifiers of typed columns that were dropped. Reads and compactions pass over
 *     their cells, and writes to them are refused.
 * @param stoppedMicros when the rule's clock was stopped, or 0. It stands still while the rule is
 *     being loosened, so that no cell is first hidden by the old rule and then shown by the new.
 */
public record Family(
    int id, String name, GcRule rule, int groupId, List<Bytes> dropped, long stoppedMicros) {
  public Family {
    Names.check("family", name);
    dropped = List.copyOf(dropped);
  }

  public Family(int id, String name, GcRule rule, int groupId) {
    this(id, name, rule, groupId, List.of(), 0);
  }

  /** The time at which the rule applies. */
  public long clock(long nowMicros) {
    return stoppedMicros == 0 ? nowMicros : Math.min(nowMicros, stoppedMicros);
  }

  public Family withRule(GcRule newRule) {
    return new Family(id, name, newRule, groupId, dropped, stoppedMicros);
  }

  public Family withGroupId(int newGroupId) {
    return new Family(id, name, rule, newGroupId, dropped, stoppedMicros);
  }

  public Family withDropped(List<Bytes> qualifiers) {
    return new Family(id, name, rule, groupId, qualifiers, stoppedMicros);
  }

  public Family withStoppedMicros(long micros) {
    return new Family(id, name, rule, groupId, dropped, micros);
  }

  public void writeTo(ByteWriter out) {
    out.writeVarint(id).writeString(name).writeString(rule.toString()).writeVarint(groupId);
    out.writeVarint(dropped.size());
    dropped.forEach(out::writeBytes);
    out.writeVarint(stoppedMicros);
  }

  public static Family readFrom(ByteReader in) {
    return new Family(
        in.readInt(),
        in.readString(),
        GcRule.parse(in.readString()),
        in.readInt(),
        in.readList(in::readBytes),
        in.readVarint());
  }
}
