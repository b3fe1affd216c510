/**
 * Deciding what a load will write, and where: the input's columns, the table's schema, and the
 * commit.
 */
@NullMarked
package dev.ebla.bulkload.plan;

import org.jspecify.annotations.NullMarked;
