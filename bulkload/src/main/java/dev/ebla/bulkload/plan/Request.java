package dev.ebla.bulkload.plan;

import dev.ebla.model.schema.ColumnType;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the user has asked of a load's columns.
 *
 * @param key empty to take the table's
 * @param rowNumber the name of a column for each record's number, if one is wanted
 * @param types by the names that the user wrote
 * @param create whether an absent table is made as the exported one was
 * @param strict whether a bad record fails the load
 */
public record Request(
    String table,
    List<String> key,
    @Nullable String rowNumber,
    Map<String, ColumnType> types,
    boolean addColumns,
    boolean create,
    boolean strict) {}
