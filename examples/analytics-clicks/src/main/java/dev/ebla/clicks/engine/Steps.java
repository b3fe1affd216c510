package dev.ebla.clicks.engine;

import dev.ebla.bulkload.engine.Engine;
import dev.ebla.bulkload.stage.Task;
import dev.ebla.clicks.ClicksException;
import dev.ebla.clicks.Progress;
import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Runs a stage's steps as an engine's tasks. */
public record Steps(Engine engine, Configuration hadoop, Progress progress) {
  private static final long TICKS_PER_STEP = 1000;

  /** A refusal travels as a result, because an engine would retry a failure and bury its cause. */
  private record Outcome<R extends Serializable>(@Nullable R result, @Nullable String refusal)
      implements Serializable {
    R get() {
      if (result == null) {
        throw new ClicksException(String.valueOf(refusal));
      }
      return result;
    }
  }

  /**
   * Returns the steps' results in their order, or throws the first one's {@link ClicksException}.
   */
  public <R extends Serializable> List<R> run(String stage, List<? extends Step<R>> steps)
      throws IOException {
    if (steps.isEmpty()) {
      return List.of();
    }
    AtomicLong ticks = new AtomicLong();
    double total = TICKS_PER_STEP * steps.size();
    progress.advance(stage, 0);
    List<Outcome<R>> outcomes =
        engine.run(
            steps.stream().map(Steps::<R>task).toList(),
            hadoop,
            (more, records) -> progress.advance(stage, Math.min(1, ticks.addAndGet(more) / total)));
    return outcomes.stream().map(Outcome::get).toList();
  }

  private static <R extends Serializable> Task<Outcome<R>> task(Step<R> step) {
    return place -> {
      AtomicLong told = new AtomicLong();
      try {
        R result =
            step.run(
                place.conf(),
                fraction -> {
                  long now = (long) (fraction * TICKS_PER_STEP);
                  place.meter().add(now - told.getAndSet(now), 0);
                });
        place.meter().add(TICKS_PER_STEP - told.get(), 0);
        return new Outcome<>(result, null);
      } catch (ClicksException e) {
        return new Outcome<>(null, e.getMessage());
      }
    };
  }
}
