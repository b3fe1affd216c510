package dev.ebla.client;

import dev.ebla.model.RowMutation;
import java.util.List;

/**
 * Some mutations of a batch failed, and all the others are applied. The code is the first one's.
 */
public final class FailedRowsException extends EblaException {
  private static final long serialVersionUID = 1;

  /**
   * One mutation that failed.
   *
   * @param index its place in the list, or among all that its writer was given, from 0
   */
  public record Failure(long index, RowMutation mutation, EblaException cause) {}

  private final transient List<Failure> failures;

  FailedRowsException(List<Failure> failures) {
    super(failures.get(0).cause().code(), describe(failures), failures.get(0).cause());
    this.failures = List.copyOf(failures);
  }

  /** In the order in which the mutations were given. */
  public List<Failure> failures() {
    return failures;
  }

  private static String describe(List<Failure> failures) {
    Failure first = failures.get(0);
    String others = failures.size() == 1 ? "" : " and " + (failures.size() - 1) + " more";
    return "row '"
        + first.mutation().row()
        + "'"
        + others
        + " failed: "
        + first.cause().getMessage();
  }
}
