package dev.ebla.spark.write;

import com.esotericsoftware.kryo.DefaultSerializer;
import com.esotericsoftware.kryo.serializers.JavaSerializer;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.api.java.JavaRDD;

/**
 * A value that Spark may shuffle, cache or collect with either of its serializers. An application
 * can choose Kryo, which by itself refuses records.
 */
@DefaultSerializer(JavaSerializer.class)
record Parcel<T extends Serializable>(T value) implements Serializable {
  static <T extends Serializable> List<T> collect(JavaRDD<T> values) {
    return values.map(value -> new Parcel<>(value)).collect().stream().map(Parcel::value).toList();
  }
}
