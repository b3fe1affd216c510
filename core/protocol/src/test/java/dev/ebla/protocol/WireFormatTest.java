package dev.ebla.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ebla.model.Bytes;
import dev.ebla.model.Cell;
import dev.ebla.model.Mutation;
import dev.ebla.model.Row;
import dev.ebla.model.RowMutation;
import dev.ebla.model.RowRange;
import dev.ebla.model.Selection;
import dev.ebla.model.codec.ByteReader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class WireFormatTest {
  private static final Bytes KEY = Bytes.utf8("key");

  @Test
  void everyCallReadsBack() {
    RowMutation mutation =
        RowMutation.builder(KEY)
            .set("f", "q", "now")
            .set("g", Bytes.EMPTY, 17, Bytes.EMPTY)
            .add(new Mutation.DeleteCells("f", KEY, 3, Long.MAX_VALUE))
            .deleteFamily("g")
            .deleteRow()
            .build();
    for (Call call :
        List.of(
            new Call.Get(KEY, Selection.ALL_VERSIONS.family("f").column("g", Bytes.EMPTY)),
            new Call.Mutate(mutation),
            new Call.Mutate(new RowMutation(KEY, List.of(), true)),
            new Call.MutateIf("f", KEY, null, mutation),
            new Call.MutateIf("f", KEY, Bytes.EMPTY, mutation))) {
      assertThat(Call.readFrom(Packing.reader(Packing.pack(call::writeTo)))).isEqualTo(call);
    }
  }

  @Test
  void rowsSurviveABreakAfterEveryItem() {
    List<Row> rows =
        List.of(
            new Row(
                Bytes.utf8("a"), List.of(new Cell("f", KEY, 2, KEY), new Cell("g", KEY, 1, KEY))),
            new Row(Bytes.utf8("b"), List.of()),
            new Row(Bytes.utf8("c"), List.of(new Cell("g", Bytes.EMPTY, 0, Bytes.EMPTY))));
    RowPacker packer = new RowPacker();
    RowUnpacker unpacker = new RowUnpacker();
    for (Row row : rows) {
      packer.startRow(row.key());
      unpacker.add(new ByteReader(packer.take().toArray()));
      for (Cell cell : row.cells()) {
        packer.add(cell);
        unpacker.add(new ByteReader(packer.take().toArray()));
      }
    }
    assertThat(unpacker.finish()).isEqualTo(rows);
  }

  @Test
  void itemsSentBeforeTheLoopRunsShareAFrame() {
    Queue<Runnable> loop = new ArrayDeque<>();
    List<String> frames = new ArrayList<>();
    FrameSender sender = new FrameSender(loop::add, f -> frames.add(f.getItems().toStringUtf8()));
    sender.send(out -> out.writeByte('a'));
    sender.send(out -> out.writeByte('b'));
    loop.remove().run();
    sender.send(out -> out.writeByte('c'));
    loop.remove().run();
    assertThat(frames).containsExactly("ab", "c");
    assertThat(loop).isEmpty();
  }

  @Test
  void aLookupFindsTheTabletsThatEndAfterARowAndNothingElse() {
    RowRange lookup = MetadataRows.tabletsFrom(5, KEY);
    assertThat(
            List.of(
                MetadataRows.tabletKey(5, KEY.successor()),
                MetadataRows.tabletKey(5, Bytes.wrap(new byte[] {-1, -1})),
                MetadataRows.tabletKey(5, null)))
        .isSorted()
        .allMatch(lookup::contains);
    assertThat(
            List.of(
                MetadataRows.tabletKey(4, null),
                MetadataRows.tabletKey(5, KEY),
                MetadataRows.loadKey(5, KEY),
                MetadataRows.tabletKey(6, Bytes.utf8("a"))))
        .isSorted()
        .noneMatch(lookup::contains);
  }
}
