package org.understudy.runtime.protocol;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import org.apache.commons.lang3.SerializationUtils;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.io.Writable;
import org.apache.hadoop.io.WritableUtils;

/** Messages as bytes. Both ends of a job run the same jar, so there is no format to keep. */
public final class Wire {
    private static final ObjectInputFilter ONLY_MESSAGES = ObjectInputFilter.Config.createFilter(
            "org.understudy.runtime.protocol.*;java.util.*;java.lang.*;java.time.*;!*");

    private Wire() {}

    public static BytesWritable encode(Serializable message) {
        return new BytesWritable(SerializationUtils.serialize(message));
    }

    public static <T> T decode(BytesWritable bytes, Class<T> type) throws IOException {
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(bytes.getBytes(), 0, bytes.getLength()))) {
            in.setObjectInputFilter(ONLY_MESSAGES);
            return type.cast(in.readObject());
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** One of Hadoop's own objects inside a message. */
    public static final class Packed implements Serializable {
        private static final long serialVersionUID = 1;

        private final byte[] bytes;

        public Packed(Writable value) {
            this.bytes = WritableUtils.toByteArray(value);
        }

        public <T extends Writable> T unpackInto(T empty) {
            DataInputBuffer in = new DataInputBuffer();
            in.reset(bytes, bytes.length);
            try {
                empty.readFields(in);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            return empty;
        }
    }
}
