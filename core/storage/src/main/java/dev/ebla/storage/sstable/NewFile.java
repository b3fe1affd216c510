package dev.ebla.storage.sstable;

import java.net.InetSocketAddress;
import java.util.List;

/**
 * Where an SSTable is to be written.
 *
 * @param file the path, relative to the store's root
 * @param favoredNodes transfer addresses of the datanodes that should hold replicas
 */
public record NewFile(String file, List<InetSocketAddress> favoredNodes) {}
