package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import java.util.List;
import java.util.function.Function;

/**
 * Rows chosen from several sources without copying them, as a sort or a merge leaves them: pick
 * {@code i} is row {@code rowOf[i]} of source {@code sourceOf[i]}.
 */
public record Picks(List<TypedRows> sources, int[] sourceOf, int[] rowOf) {

  public Strings keysOfSource(int pick) {
    return sources.get(sourceOf[pick]).keys();
  }

  public Bytes key(int pick) {
    return keysOfSource(pick).get(rowOf[pick]);
  }

  /** One column of every source. */
  public Values[] column(Function<TypedRows, Values> choice) {
    Values[] column = new Values[sources.size()];
    for (int i = 0; i < column.length; i++) {
      column[i] = choice.apply(sources.get(i));
    }
    return column;
  }
}
