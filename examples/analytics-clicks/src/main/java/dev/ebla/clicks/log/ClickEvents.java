package dev.ebla.clicks.log;

import static dev.ebla.clicks.session.Click.ABSENT;

import com.google.common.base.Ascii;
import com.google.common.primitives.Longs;
import dev.ebla.clicks.session.Click;
import dev.ebla.clicks.session.Hit;
import dev.ebla.clicks.session.Visitor;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.data.TimeConversions;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;

/** The records of an Avro file, whose fields are known by name. */
final class ClickEvents implements Records {
  private static final long END_OF_TIME = Instant.parse("9999-12-31T00:00:00Z").getEpochSecond();
  private static final long MAX_BYTES = 99_999_999_999_999L;

  /** What a field can mean, and its names in lower case without underscores, the best first. */
  private enum Role {
    TIME("time timestamp"),
    ADDRESS("address ip"),
    REQUEST("request"),
    PATH("path url"),
    METHOD("method"),
    SITE("site host"),
    AGENT("useragent"),
    STATUS("status"),
    BYTES("bytes"),
    REFERRER("referrer referer");

    private final String names;

    Role(String names) {
      this.names = names;
    }
  }

  private final DataFileStream<GenericRecord> events;
  private final @Nullable String site;
  private final Map<Role, Schema.Field> roles = new EnumMap<>(Role.class);
  private final List<Schema.Field> others;
  private GenericRecord event;
  private long number;

  ClickEvents(InputStream in, @Nullable String site) throws IOException {
    GenericData model = new GenericData();
    model.addLogicalTypeConversion(new TimeConversions.TimestampMillisConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimestampMicrosConversion());
    model.addLogicalTypeConversion(new TimeConversions.TimestampNanosConversion());
    this.events = new DataFileStream<>(in, new GenericDatumReader<>(null, null, model));
    this.site = site;
    Schema schema = events.getSchema();
    this.others =
        new ArrayList<>(schema.getType() == Schema.Type.RECORD ? schema.getFields() : List.of());
    for (Role role : Role.values()) {
      List.of(role.names.split(" ")).stream()
          .flatMap(name -> others.stream().filter(field -> plain(field.name()).equals(name)))
          .findFirst()
          .ifPresent(field -> roles.put(role, field));
    }
    if (!roles.containsKey(Role.TIME)
        || !roles.containsKey(Role.ADDRESS)
        || !(roles.containsKey(Role.REQUEST) || roles.containsKey(Role.PATH))) {
      throw new AvroRuntimeException(
          "click events need the fields time, address, and path or request, and these have "
              + others.stream().map(Schema.Field::name).toList());
    }
    if (roles.containsKey(Role.REQUEST)) {
      roles.remove(Role.PATH);
      roles.remove(Role.METHOD);
    }
    others.removeAll(roles.values());
    this.event = new GenericData.Record(schema);
  }

  @Override
  public boolean next() throws IOException {
    if (!events.hasNext()) {
      // Avro takes a block that is cut short for the end, but then remembers its count of records.
      if (events.hasNext()) {
        throw new EOFException();
      }
      return false;
    }
    if (events.getBlockSize() == 0) {
      throw new EOFException(); // The cut is between the first block's count and its size.
    }
    event = events.next(event);
    number++;
    return true;
  }

  @Override
  public Hit hit() throws UnreadableLineException {
    OffsetDateTime time = time();
    String request =
        roles.containsKey(Role.REQUEST)
            ? required(Role.REQUEST)
            : text(Role.METHOD, "GET") + " " + required(Role.PATH);
    String host = text(Role.SITE, ABSENT);
    if (host.length() > AccessLog.MAX_SITE_LENGTH) {
      throw new UnreadableLineException("its site's name is too long");
    }
    return new Hit(
        site != null ? site : Click.siteOf(host),
        new Visitor(required(Role.ADDRESS), text(Role.AGENT, ABSENT)),
        new Click(
            time.toEpochSecond(),
            time.getOffset().getTotalSeconds(),
            request,
            (int) number(Role.STATUS, 999),
            number(Role.BYTES, MAX_BYTES),
            text(Role.REFERRER, ABSENT),
            host,
            ABSENT,
            ABSENT,
            extra(time)));
  }

  @Override
  public long number() {
    return number;
  }

  @Override
  public String start(int length) {
    return Ascii.truncate(event.toString(), length, "");
  }

  @Override
  public String noun() {
    return "event";
  }

  @Override
  public String kind() {
    return "a file of click events";
  }

  private OffsetDateTime time() throws UnreadableLineException {
    Object value = value(Role.TIME);
    try {
      OffsetDateTime time =
          value instanceof Instant instant
              ? instant.atOffset(ZoneOffset.UTC)
              : OffsetDateTime.parse(required(Role.TIME).replace(' ', 'T'));
      if (time.toEpochSecond() < 0 || time.toEpochSecond() > END_OF_TIME) {
        throw new UnreadableLineException("its time is not between 1970 and 9999");
      }
      return time;
    } catch (DateTimeParseException e) {
      throw new UnreadableLineException(
          "its time is neither an Avro timestamp nor ISO 8601 text with a zone");
    }
  }

  /** Keeps what a log line has no place for. */
  private String extra(OffsetDateTime time) throws UnreadableLineException {
    StringJoiner extra = new StringJoiner(" ").setEmptyValue(ABSENT);
    if (time.getNano() != 0) {
      extra.add("nanos=" + time.getNano());
    }
    for (Schema.Field field : others) {
      Object value = event.get(field.pos());
      if (value != null) {
        extra.add(field.name() + "=" + GenericData.get().toString(value));
      }
    }
    return bounded(extra.toString());
  }

  private long number(Role role, long most) throws UnreadableLineException {
    Long number = Longs.tryParse(text(role, "0"));
    if (number == null || number < 0 || number > most) {
      throw new UnreadableLineException("its " + plain(role.name()) + " is not a count");
    }
    return number;
  }

  private String required(Role role) throws UnreadableLineException {
    String text = text(role, "");
    if (text.isEmpty()) {
      throw new UnreadableLineException("it has no " + plain(role.name()));
    }
    return text;
  }

  private String text(Role role, String otherwise) throws UnreadableLineException {
    Object value = value(role);
    if (value != null
        && !(value instanceof CharSequence
            || value instanceof Number
            || value instanceof GenericData.EnumSymbol)) {
      throw new UnreadableLineException("its " + plain(role.name()) + " is not text or a number");
    }
    String text = value == null ? "" : value.toString();
    return text.isBlank() ? otherwise : bounded(text);
  }

  private @Nullable Object value(Role role) {
    Schema.Field field = roles.get(role);
    return field == null ? null : event.get(field.pos());
  }

  private static String bounded(String text) throws UnreadableLineException {
    if (text.length() > LineReader.MAX_LINE) {
      throw new UnreadableLineException("a field passes " + LineReader.MAX_LINE + " characters");
    }
    return text;
  }

  private static String plain(String name) {
    return name.replace("_", "").toLowerCase(Locale.ROOT);
  }
}
