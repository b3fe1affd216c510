package dev.ebla.model.schema;

/** A table. Its id is never used again, so re-creating a dropped name brings nothing back. */
public record TableDescriptor(long id, String name, TableSchema schema) {
  public TableDescriptor {
    Names.check("table", name);
  }
}
