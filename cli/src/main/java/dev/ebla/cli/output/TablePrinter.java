package dev.ebla.cli.output;

import dev.ebla.cli.text.Escapes;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jline.utils.WCWidth;
import org.jspecify.annotations.Nullable;

/**
 * Aligned columns for people. The first rows set the widths; a longer value is never cut, and
 * pushes the rest of its line to the right.
 */
final class TablePrinter implements RowPrinter {
  private static final int MEASURED_CHARACTERS = 256 << 10;
  private static final int WIDEST_PADDING = 60;
  private static final String GAP = "  ";

  private final Writer out;
  private final List<String> header;
  private final int[] widths;
  private final boolean[] onlyNumbers;
  private final List<List<String>> held = new ArrayList<>();
  private long heldCharacters;
  private boolean measuring = true;

  TablePrinter(Writer out, List<String> columns) {
    this.out = out;
    header = columns.stream().map(Escapes::oneLine).toList();
    widths = header.stream().mapToInt(TablePrinter::width).toArray();
    onlyNumbers = new boolean[widths.length];
    Arrays.fill(onlyNumbers, true);
  }

  @Override
  public void print(List<? extends @Nullable Object> values) throws IOException {
    List<String> cells = new ArrayList<>(values.size());
    for (Object value : values) {
      cells.add(value == null ? "NULL" : Escapes.oneLine(Values.text(value)));
    }
    if (!measuring) {
      printLine(cells);
      return;
    }
    for (int i = 0; i < widths.length; i++) {
      widths[i] = Math.max(widths[i], Math.min(width(cells.get(i)), WIDEST_PADDING));
      onlyNumbers[i] &= values.get(i) == null || values.get(i) instanceof Number;
      heldCharacters += cells.get(i).length() + GAP.length();
    }
    held.add(cells);
    if (heldCharacters > MEASURED_CHARACTERS) {
      printHeld();
    }
  }

  @Override
  public void close() throws IOException {
    if (measuring) {
      printHeld();
    }
    out.flush();
  }

  private void printHeld() throws IOException {
    measuring = false;
    printLine(header);
    printLine(Arrays.stream(widths).mapToObj("-"::repeat).toList());
    for (List<String> cells : held) {
      printLine(cells);
    }
    held.clear();
  }

  private void printLine(List<String> cells) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String padding = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
      line.append(i == 0 ? "" : GAP).append(onlyNumbers[i] ? padding : "").append(cells.get(i));
      if (!onlyNumbers[i] && i < widths.length - 1) {
        line.append(padding);
      }
    }
    out.append(line.append('\n'));
  }

  private static int width(String text) {
    return Escapes.isPrintableAscii(text)
        ? text.length()
        : text.codePoints().map(WCWidth::wcwidth).sum();
  }
}
