package dev.ebla.client.jobs;

import dev.ebla.model.Bytes;
import java.io.Serializable;
import java.net.URI;

/**
 * A table as it stood when a job was planned. Its files stay while its lease is renewed.
 *
 * @param manifestFile relative to {@code root}
 * @param manifest its encoding. A small one has no file.
 */
public record JobSnapshot(String id, URI root, String manifestFile, Bytes manifest)
    implements Serializable {}
