package dev.ebla.client.jobs;

import java.io.Serializable;
import java.net.URI;

/**
 * A table as it stood when a job was planned. Its files stay while its lease is renewed.
 *
 * @param manifestFile relative to {@code root}
 */
public record JobSnapshot(String id, URI root, String manifestFile) implements Serializable {}
