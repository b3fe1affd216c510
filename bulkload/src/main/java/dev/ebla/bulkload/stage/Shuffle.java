package dev.ebla.bulkload.stage;

import com.google.common.collect.AbstractIterator;
import dev.ebla.batch.load.RunChunk;
import dev.ebla.batch.load.RunCollector;
import java.io.Closeable;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The two sides of a load on a cluster's engine, whose own shuffle lies between. What crosses it is
 * encoded runs, and from each share one {@link Outcome}, so that a retried task counts once.
 */
public final class Shuffle {
  /** A {@link RunChunk} or an {@link Outcome}. */
  public record Message(int partition, Serializable body) implements Serializable {}

  private Shuffle() {}

  /** A share's messages, each made when it is asked for. */
  public static final class Sender extends AbstractIterator<Message> implements Closeable {
    private final Sorter sorter;
    private final Sorter.Runs runs;
    private final Deque<Message> ready = new ArrayDeque<>();
    private boolean ended;

    public Sender(SortJob job, Share share, Workplace place) {
      sorter = job.open();
      runs = sorter.read(share, place);
    }

    @Override
    protected @Nullable Message computeNext() {
      try {
        if (ready.isEmpty() && !ended) {
          Sorter.Run run = runs.next();
          if (run == null) {
            ended = true;
            ready.add(new Message(0, runs.finish()));
          } else {
            sorter.cut(run).forEach(chunk -> ready.add(new Message(chunk.partition(), chunk)));
          }
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      return ready.isEmpty() ? endOfData() : ready.remove();
    }

    @Override
    public void close() throws IOException {
      runs.close();
    }
  }

  /** Stages one partition's messages, which may come in any order. */
  public static Outcome receive(SortJob job, Iterator<Message> messages, Workplace place)
      throws IOException {
    Sorter sorter = job.open();
    List<Outcome> outcomes = new ArrayList<>();
    try (RunCollector collector = sorter.collector(place)) {
      while (messages.hasNext()) {
        Serializable body = messages.next().body();
        if (body instanceof RunChunk chunk) {
          collector.add(chunk);
        } else {
          outcomes.add((Outcome) body);
        }
      }
      outcomes.add(sorter.stage(collector, place));
    }
    return Outcome.sum(outcomes);
  }
}
