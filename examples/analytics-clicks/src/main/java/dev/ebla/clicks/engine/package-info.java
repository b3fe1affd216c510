/**
 * Runs independent steps on any of the bulk loader's engines, so that their logic is written once.
 */
@NullMarked
package dev.ebla.clicks.engine;

import org.jspecify.annotations.NullMarked;
