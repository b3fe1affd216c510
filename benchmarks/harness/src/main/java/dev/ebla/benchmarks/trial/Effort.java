package dev.ebla.benchmarks.trial;

/**
 * How much to measure, the same for every system. The command's options explain each number.
 *
 * @param rows the size of every table, or 0 for each table's usual size
 */
public record Effort(
    int rows, int loads, int repeats, int warmUpSeconds, int rounds, int phaseSeconds) {
  public int rowsOr(int usual) {
    return rows == 0 ? usual : rows;
  }
}
