package org.understudy.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;

/** Follows a file that another process appends to. */
public final class LineFollower {
    private final Path file;
    private long position;

    public LineFollower(Path file) {
        this.file = file;
    }

    /** The lines that were completed since the last call. */
    public List<String> newLines() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(position);
            byte[] added = in.readAllBytes();
            int complete = ArrayUtils.lastIndexOf(added, (byte) '\n') + 1;
            position += complete;
            return new String(added, 0, complete, UTF_8).lines().toList();
        }
    }
}
