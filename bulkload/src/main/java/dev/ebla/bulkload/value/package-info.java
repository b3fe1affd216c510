/** Single values: reading them from text and JSON, writing them, and finding their type. */
@NullMarked
package dev.ebla.bulkload.value;

import org.jspecify.annotations.NullMarked;
