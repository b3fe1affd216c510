package dev.ebla.storage.vector;

import dev.ebla.model.Bytes;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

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

  /** Among sorted picks, the first from {@code from} on that is not below {@code key}. */
  public int lowerBound(int from, int to, @Nullable Bytes key) {
    int low = key == null ? to : from;
    int high = to;
    while (key != null && low < high) {
      int middle = (low + high) >>> 1;
      if (key(middle).compareTo(key) < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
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
