package dev.ebla.clicks;

/** What a long job has to tell while it runs. Any thread may call {@link #advance}. */
public interface Progress {
  /** The job has done {@code fraction}, from 0 to 1, of the named stage. */
  void advance(String stage, double fraction);

  /** One line that the user should see, such as a log line that was left out. */
  void note(String message);
}
