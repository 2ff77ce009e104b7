package org.understudy.runtime.protocol;

import java.io.Serializable;

/**
 * Identifies the content of an input file. Two reads of one path have read the same bytes if their versions are equal.
 *
 * @param inode the file's id on HDFS, which a rename keeps and a replacement does not; 0 elsewhere
 * @param etag an object store's tag for the content; empty elsewhere
 * @param modifiedMillis 0 where there is an etag, because storing the same bytes again changes the time
 */
public record FileVersion(long inode, String etag, long modifiedMillis, long length) implements Serializable {
    public FileVersion withLength(long bytes) {
        return new FileVersion(inode, etag, modifiedMillis, bytes);
    }
}
