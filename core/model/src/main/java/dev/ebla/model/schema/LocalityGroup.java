package dev.ebla.model.schema;

/** Families that are stored together, in SSTables of their own. */
public record LocalityGroup(int id, String name, StorageOptions options) {
  public static final String DEFAULT = "default";

  public LocalityGroup {
    Names.check("locality group", name);
  }
}
