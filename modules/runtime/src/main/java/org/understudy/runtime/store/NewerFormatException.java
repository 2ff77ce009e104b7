package org.understudy.runtime.store;

import java.io.IOException;
import org.apache.hadoop.fs.Path;

/** A file was written by a later release, so this one can neither read nor replace it. */
public final class NewerFormatException extends IOException {
    private static final long serialVersionUID = 1L;

    NewerFormatException(Path file, int version, int supported) {
        super(file + " has format version " + version + ", and this release of Understudy reads up to " + supported);
    }
}
