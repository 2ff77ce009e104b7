package org.understudy.runtime.worker;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;
import org.apache.hadoop.io.serializer.SerializationFactory;
import org.apache.hadoop.io.serializer.Serializer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputCollector;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.ReflectionUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sums up a map's records on their way to its collector, so that the master can tell whether two runs agree. */
final class RecordDigest {
    private static final Logger LOG = LoggerFactory.getLogger(RecordDigest.class);
    private static final String COLLECTORS = MRJobConfig.MAP_OUTPUT_COLLECTOR_CLASS_ATTR;

    /** Hadoop makes its collector by reflection, on the thread that runs the task. */
    private static final ThreadLocal<RecordDigest> INSTALLED = new ThreadLocal<>();

    private volatile OptionalLong sum = OptionalLong.empty();

    void install(JobConf conf) {
        Overrides.set(conf, COLLECTORS, Collector.class.getName());
        INSTALLED.set(this);
    }

    /** Empty until the map has written its last record, and for ever unless this is installed. */
    OptionalLong sum() {
        return sum;
    }

    /** Stands before the collector that the job would have had. */
    static final class Collector implements MapOutputCollector<Object, Object> {
        private final RecordDigest digest = Objects.requireNonNull(INSTALLED.get());
        private final CRC32C checksum = new CRC32C();
        private @Nullable MapOutputCollector<Object, Object> own;
        private @Nullable Serializer<Object> keys;
        private @Nullable Serializer<Object> values;
        private long sum;

        @Override
        @SuppressWarnings("unchecked") // The job's configuration knows its types only by class.
        public void init(Context context) throws IOException, ClassNotFoundException {
            JobConf conf = context.getJobConf();
            Overrides.undo(conf, COLLECTORS);
            own = firstThatStarts(List.of(conf.getClasses(COLLECTORS, MapTask.MapOutputBuffer.class)), context);
            try {
                SerializationFactory serializations = new SerializationFactory(conf);
                keys = open(serializations.getSerializer((Class<Object>) conf.getMapOutputKeyClass()));
                values = open(serializations.getSerializer((Class<Object>) conf.getMapOutputValueClass()));
            } catch (IOException | RuntimeException e) {
                countOnly(e);
            }
        }

        /** The old API's multithreaded runner calls this from all its threads. */
        @Override
        public synchronized void collect(Object key, Object value, int partition)
                throws IOException, InterruptedException {
            Objects.requireNonNull(own).collect(key, value, partition);

            sum += mix(((long) (partition + 1) << Integer.SIZE) | checksumOf(key, value));
        }

        @Override
        public synchronized void flush() throws IOException, InterruptedException, ClassNotFoundException {
            Objects.requireNonNull(own).flush();
            digest.sum = OptionalLong.of(sum);
        }

        @Override
        public void close() throws IOException, InterruptedException {
            Objects.requireNonNull(own).close();
        }

        private long checksumOf(Object key, Object value) {
            if (keys == null || values == null) {
                return 0;
            }
            try {
                checksum.reset();
                keys.serialize(key);
                values.serialize(value);
                return checksum.getValue();
            } catch (IOException | RuntimeException e) {
                countOnly(e);
                return 0;
            }
        }

        /** The job's collector may need no serialization, and a record may allow only one. Neither is a fault. */
        private void countOnly(Exception cause) {
            LOG.warn("The map's digest only counts each partition's records from here on: {}", cause.toString());
            keys = null;
        }

        /** A job may list several, such as a native one and then Hadoop's own. */
        @SuppressWarnings("unchecked")
        private static MapOutputCollector<Object, Object> firstThatStarts(List<Class<?>> types, Context context)
                throws IOException, ClassNotFoundException {
            try {
                var collector = (MapOutputCollector<Object, Object>)
                        ReflectionUtils.newInstance(types.get(0), context.getJobConf());
                collector.init(context);
                return collector;
            } catch (IOException | ClassNotFoundException | RuntimeException e) {
                if (types.size() == 1) {
                    throw e;
                }
                LOG.warn(
                        "{} cannot start, so the next collector is tried",
                        types.get(0).getName(),
                        e);
                return firstThatStarts(types.subList(1, types.size()), context);
            }
        }

        private Serializer<Object> open(Serializer<Object> serializer) throws IOException {
            serializer.open(new CheckedOutputStream(OutputStream.nullOutputStream(), checksum));
            return serializer;
        }

        /** In a plain sum, two records that swapped partitions would cancel out. */
        private static long mix(long value) {
            long mixed = (value ^ (value >>> 32)) * 0x9E3779B97F4A7C15L;
            mixed = (mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L;
            return mixed ^ (mixed >>> 32);
        }
    }
}
