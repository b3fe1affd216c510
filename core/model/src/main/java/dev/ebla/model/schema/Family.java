package dev.ebla.model.schema;

/**
 * A column family. Stored cells carry the id, which a table never uses twice, so a dropped family's
 * cells cannot come back under its name.
 */
public record Family(int id, String name, GcRule rule, int groupId) {
  public Family {
    Names.check("family", name);
  }
}
