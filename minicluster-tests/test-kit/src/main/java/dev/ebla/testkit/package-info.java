/** A cluster for JUnit tests of users' own jobs. */
@NullMarked
package dev.ebla.testkit;

import org.jspecify.annotations.NullMarked;
