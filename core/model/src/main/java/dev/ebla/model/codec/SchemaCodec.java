package dev.ebla.model.codec;

import dev.ebla.model.schema.ColumnType;
import dev.ebla.model.schema.Family;
import dev.ebla.model.schema.Field;
import dev.ebla.model.schema.LocalityGroup;
import dev.ebla.model.schema.Salt;
import dev.ebla.model.schema.StorageOptions;
import dev.ebla.model.schema.TableDescriptor;
import dev.ebla.model.schema.TableSchema;
import dev.ebla.model.schema.TypedSchema;
import java.util.List;

/** A table's description in ZooKeeper, in manifests and on the wire. See docs/formats.md. */
public final class SchemaCodec {
  private static final int VERSION = 1;
  private static final int KEY_PART = 0;
  private static final int COLUMN = 1;
  private static final int FAMILY_MAP = 2;

  private SchemaCodec() {}

  public static byte[] encode(TableDescriptor table) {
    TableSchema schema = table.schema();
    ByteWriter out = new ByteWriter().writeByte(VERSION);
    out.writeVarint(table.id()).writeString(table.name());
    out.writeVarint(schema.families().size());
    schema.families().forEach(family -> family.writeTo(out));
    out.writeVarint(schema.groups().size());
    for (LocalityGroup group : schema.groups()) {
      StorageOptions options = group.options();
      out.writeVarint(group.id()).writeString(group.name());
      out.writeVarint(options.blockBytes()).writeVarint(options.runBytes());
      out.writeString(options.codec().name()).writeString(options.bloomFilter().name());
      out.writeBoolean(options.inMemory());
    }
    TypedSchema typed = schema.typed();
    List<Field> fields = typed == null ? List.of() : typed.fields();
    out.writeVarint(fields.size());
    fields.forEach(field -> writeField(out, field));
    Salt salt = typed == null ? Salt.NONE : typed.salt();
    out.writeVarint(salt.buckets()).writeVarint(salt.parts());
    return out.writeVarint(schema.lastId()).toArray();
  }

  public static TableDescriptor decode(byte[] bytes) {
    ByteReader in = new ByteReader(bytes);
    in.expectVersion("a table schema", VERSION);
    long id = in.readVarint();
    String name = in.readString();
    List<Family> families = in.readList(() -> Family.readFrom(in));
    List<LocalityGroup> groups =
        in.readList(() -> new LocalityGroup(in.readInt(), in.readString(), readOptions(in)));
    List<Field> fields = in.readList(() -> readField(in));
    Salt salt = new Salt(in.readInt(), in.readInt());
    TypedSchema typed = fields.isEmpty() ? null : new TypedSchema(fields, salt);
    return new TableDescriptor(id, name, new TableSchema(families, groups, typed, in.readInt()));
  }

  private static StorageOptions readOptions(ByteReader in) {
    return new StorageOptions(
        in.readInt(),
        in.readInt(),
        StorageOptions.Codec.valueOf(in.readString()),
        StorageOptions.BloomFilter.valueOf(in.readString()),
        in.readBoolean());
  }

  private static void writeField(ByteWriter out, Field field) {
    out.writeString(field.name()).writeString(field.type().toString());
    if (field instanceof Field.KeyPart part) {
      out.writeByte(KEY_PART).writeVarint(part.position());
    } else if (field instanceof Field.Column column) {
      out.writeByte(COLUMN).writeString(column.family()).writeBytes(column.qualifier());
    } else if (field instanceof Field.FamilyMap map) {
      out.writeByte(FAMILY_MAP).writeString(map.family());
    }
  }

  private static Field readField(ByteReader in) {
    String name = in.readString();
    ColumnType type = ColumnType.parse(in.readString());
    return switch (in.readVarint(FAMILY_MAP)) {
      case KEY_PART -> new Field.KeyPart(name, type, in.readInt());
      case COLUMN -> new Field.Column(name, type, in.readString(), in.readBytes());
      default -> new Field.FamilyMap(name, type, in.readString());
    };
  }
}
