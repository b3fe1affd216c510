package dev.ebla.client;

import dev.ebla.model.RowRange;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * A tablet and where it is served.
 *
 * @param server the tablet server's host:port
 * @param host the name by which schedulers know the server's machine
 * @param dataNode the transfer host:port of the HDFS datanode beside the server, if there is one
 */
public record TabletLocation(RowRange range, String server, String host, @Nullable String dataNode)
    implements Serializable {}
