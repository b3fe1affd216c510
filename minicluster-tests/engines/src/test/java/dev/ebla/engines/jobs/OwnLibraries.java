package dev.ebla.engines.jobs;

import com.google.common.base.Joiner;
import com.google.protobuf.ByteString;
import java.util.List;

/** A job's use of a Guava and a protobuf that are far too old for Ebla. */
public final class OwnLibraries {
  public static final String GUAVA = "guava-14.0.1.jar";
  public static final String PROTOBUF = "protobuf-java-2.5.0.jar";

  private OwnLibraries() {}

  /** Returns the text, having passed it through both. Throws if they are not the job's own. */
  static String pass(String text) {
    check(Joiner.class, GUAVA);
    check(ByteString.class, PROTOBUF);
    return Joiner.on("").join(List.of(ByteString.copyFromUtf8(text).toStringUtf8()));
  }

  private static void check(Class<?> type, String jar) {
    String place = type.getProtectionDomain().getCodeSource().getLocation().toString();
    if (!place.endsWith(jar)) {
      throw new IllegalStateException(type + " comes from " + place);
    }
  }
}
