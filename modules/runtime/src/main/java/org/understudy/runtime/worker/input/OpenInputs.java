package org.understudy.runtime.worker.input;

import java.io.IOException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IOUtils;
import org.apache.hadoop.mapreduce.InputSplit;
import org.jspecify.annotations.Nullable;
import org.understudy.core.protocol.FileVersion;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.runtime.input.Bzip2OffsetIndex;
import org.understudy.runtime.input.FileVersions;
import org.understudy.runtime.input.PieceSource;
import org.understudy.runtime.input.ReaderCursor;
import org.understudy.runtime.input.SplitFile;

/**
 * Keeps, for each of the maps that a worker read last, the file and the reader where its latest piece ended. So the
 * next piece reads on as an uncut task would, whatever has become of the file's name.
 */
public final class OpenInputs {
    /** Each holds a connection and a reader's buffers. */
    private static final int MOST_TASKS = 4;

    private final Map<Integer, Kept> byTask = new LinkedHashMap<>();

    private static final class Kept {
        final int number;
        final OpenFile file;
        final Bzip2OffsetIndex offsetIndex = new Bzip2OffsetIndex();

        @Nullable
        ReaderCursor<?> cursor;

        @Nullable
        ClassLoader loaderOfCursor;

        Kept(int number, OpenFile file) {
            this.number = number;
            this.file = file;
        }

        /** A reader makes keys and values of its own loader's classes, so a task with another loader cannot use it. */
        void prepareFor(ClassLoader loader) {
            if (loader != loaderOfCursor) {
                IOUtils.closeStream(cursor);
                cursor = null;
                loaderOfCursor = loader;
            }
        }

        void close() {
            IOUtils.closeStream(cursor);
            file.close();
        }
    }

    /**
     * Gives the source for a map's next piece. It tells the master which versions it read, or that it could not read
     * the right one; the piece then ends early, and the master discards it.
     *
     * @param known the versions that the task's other pieces have read, by file number
     */
    public PieceSource sourceFor(int task, Map<Integer, FileVersion> known, Consumer<WorkerReport> master) {
        return new Source(task, known, master);
    }

    private final class Source extends PieceSource {
        private final int task;
        private final Map<Integer, FileVersion> known;
        private final Consumer<WorkerReport> master;
        private final Map<Integer, FileVersion> read = new HashMap<>();
        private @Nullable Kept current;
        private WorkerReport.@Nullable InputUnavailable refusal;

        Source(int task, Map<Integer, FileVersion> known, Consumer<WorkerReport> master) {
            super(new Bzip2OffsetIndex());
            this.task = task;
            this.known = known;
            this.master = master;
            this.current = byTask.remove(task);
        }

        @Override
        public boolean isAvailable() {
            InputChangedException change = current == null ? null : current.file.change();
            if (current != null && change != null) {
                refusal = new WorkerReport.InputUnavailable(current.number, true, String.valueOf(change.getMessage()));
                leave();
            }
            return refusal == null;
        }

        @Override
        protected SplitFile enter(SplitFile splitFile, Configuration conf) throws IOException {
            int number = splitFile.file();
            FileVersion wanted = read.getOrDefault(number, known.get(number));
            Kept entered = current;
            if (entered == null
                    || entered.number != number
                    || (wanted != null && !wanted.equals(entered.file.version()))) {
                leave();
                try {
                    entered = new Kept(number, new OpenFile(splitFile.path(), wanted, conf));
                } catch (InputChangedException e) {
                    refusal = new WorkerReport.InputUnavailable(number, wanted != null, String.valueOf(e.getMessage()));
                    throw e;
                }
                current = entered;
            }
            entered.prepareFor(conf.getClassLoader());
            read.put(number, entered.file.version());
            if (wanted == null && read.size() == 1) {
                // The master hears of the first file at once, so that a helper that starts now opens the same one.
                master.accept(new WorkerReport.InputRead(Map.copyOf(read)));
            }
            return splitFile.at(new OpenFilePath(splitFile.path(), entered.file));
        }

        @Override
        public void enterAll(InputSplit split, Configuration conf) {
            List<String> files = FileVersions.filesOf(split);
            read.putAll(FileVersions.now(files, conf));
            read.forEach((number, version) -> {
                if (!known.getOrDefault(number, version).equals(version)) {
                    refusal = new WorkerReport.InputUnavailable(number, true, files.get(number) + " has changed");
                }
            });
        }

        @Override
        protected Bzip2OffsetIndex offsetIndex() {
            return Objects.requireNonNull(current).offsetIndex;
        }

        @Override
        @Nullable
        protected ReaderCursor<?> takeCursor() {
            Kept entered = Objects.requireNonNull(current);
            ReaderCursor<?> cursor = entered.cursor;
            entered.cursor = null;
            return cursor;
        }

        @Override
        protected void keep(ReaderCursor<?> cursor) {
            Objects.requireNonNull(current).cursor = cursor;
        }

        @Override
        public void end() {
            super.end();
            master.accept(
                    isAvailable() ? new WorkerReport.InputRead(Map.copyOf(read)) : Objects.requireNonNull(refusal));
            if (current != null) {
                byTask.put(task, current);
            }
            if (byTask.size() > MOST_TASKS) {
                Iterator<Kept> oldestFirst = byTask.values().iterator();
                oldestFirst.next().close();
                oldestFirst.remove();
            }
        }

        private void leave() {
            if (current != null) {
                current.close();
                current = null;
            }
        }
    }
}
