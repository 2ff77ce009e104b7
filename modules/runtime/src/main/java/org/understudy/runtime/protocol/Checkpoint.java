package org.understudy.runtime.protocol;

import java.io.Serializable;

/** A saved piece: one file holding the index of its map output and then the data, and the CRC-32C of both. */
public record Checkpoint(String file, long indexBytes, long dataBytes, long checksum) implements Serializable {
    public long bytes() {
        return indexBytes + dataBytes;
    }
}
