package dev.ebla.spark;

import com.esotericsoftware.kryo.Kryo;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import dev.ebla.model.Cell;
import dev.ebla.model.Row;
import dev.ebla.model.RowChange;
import dev.ebla.model.RowMutation;
import java.util.List;
import org.apache.spark.serializer.KryoRegistrator;

/**
 * For {@code spark.kryo.registrator}: lets Kryo, which by itself refuses records, serialize the
 * elements of {@link EblaRdds}.
 */
public final class EblaKryoRegistrator implements KryoRegistrator {
  @Override
  public void registerClasses(Kryo kryo) {
    for (Class<?> type : List.of(Row.class, Cell.class, RowChange.class, RowMutation.class)) {
      kryo.register(type, new JavaSerializer());
    }
  }
}
