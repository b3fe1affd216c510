package dev.ebla.cli.tables;

import com.google.common.base.Splitter;
import dev.ebla.model.schema.SchemaChange;
import dev.ebla.model.schema.StorageOptions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options on locality groups that {@code create} and {@code alter} share. */
final class GroupOptions {
  private static final String MEMBERS = "GROUP=FAMILY[,FAMILY]";
  private static final String SETTINGS = "GROUP:SETTING=VALUE[,...]";

  @Option(
      names = "--group",
      paramLabel = MEMBERS,
      description = "Store these families in a locality group. Others are in the group 'default'.")
  private List<String> members = new ArrayList<>();

  @Option(
      names = "--storage",
      paramLabel = SETTINGS,
      description = "How a group's files are written: layout, codec, block-size, bloom, in-memory.")
  private List<String> settings = new ArrayList<>();

  boolean isGiven() {
    return !members.isEmpty() || !settings.isEmpty();
  }

  void applyTo(SchemaChange change) {
    for (String text : members) {
      Definitions.Pair group = Definitions.pair(text, '=', MEMBERS);
      Splitter.on(',').split(group.right()).forEach(one -> change.moveFamily(one, group.left()));
    }
    for (String text : settings) {
      Definitions.Pair group = Definitions.pair(text, ':', SETTINGS);
      StorageOptions options = change.options(group.left());
      for (String one : Splitter.on(',').split(group.right())) {
        Definitions.Pair setting = Definitions.pair(one, '=', "SETTING=VALUE");
        options = options.with(setting.left(), setting.right());
      }
      change.setOptions(group.left(), options);
    }
  }
}
