package org.understudy.simulation.world;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.port.RecoveredState;
import org.understudy.core.control.port.StorePort;
import org.understudy.core.gate.WaitingLine;
import org.understudy.core.job.WorkerName;
import org.understudy.core.protocol.Checkpoint;
import org.understudy.core.protocol.LedgerEntry;
import org.understudy.simulation.model.Records;

/** The job's checkpoint folder, and each master's gate. */
public final class SimulatedStore {
    private static final long CALL_MILLIS = 30;
    private static final long BYTES_AN_ENTRY = 400;

    /** A file of checkpoints. The one at place {@code i} has the checksum {@code firstChecksum + i}. */
    private record DataFile(List<Records> contents, long firstChecksum, long bytes, boolean afterFence) {}

    private final World world;
    private final Map<String, DataFile> files = new LinkedHashMap<>();
    /** Newest first. */
    private final Map<String, List<LedgerEntry>> ledgers = new TreeMap<>(Comparator.reverseOrder());

    private long checksums;
    private int filesWritten;
    private long bytesAtLastListing;
    private long brokenUntil = -1;
    private boolean full;
    private boolean anyListingFailed;
    private long lastDamageAt = -1;

    SimulatedStore(World world) {
        this.world = world;
    }

    /** Makes every read and write fail. */
    public void breakFor(Duration outage) {
        brokenUntil = Math.max(brokenUntil, world.now() + outage.toMillis());
        lastDamageAt = Math.max(lastDamageAt, brokenUntil);
    }

    /** Makes every later write fail for want of room. */
    public void fill() {
        full = true;
    }

    /** Deletes each file of checkpoints with that chance. */
    public void loseFiles(double chance) {
        lastDamageAt = Math.max(lastDamageAt, world.now());
        files.keySet().removeIf(file -> world.random.nextDouble() < chance);
    }

    /** Deletes the file in which this piece was first saved. */
    public void lose(long piece) {
        lastDamageAt = Math.max(lastDamageAt, world.now());
        files.remove("piece-" + piece);
    }

    /** Whether a checkpoint may have been unreadable at some moment since that time. */
    public boolean wasDamagedSince(long time) {
        return lastDamageAt >= time;
    }

    /** Adds a ledger file with these entries, and the files that they name. Nothing can be read from those. */
    public void plant(List<LedgerEntry> newestFirst) {
        List<LedgerEntry> entries = new ArrayList<>(newestFirst);
        Collections.reverse(entries);
        ledgers.put("ledger-0", entries);
        entries.forEach(entry -> files.put(
                entry.checkpoint().file(),
                new DataFile(List.of(), 0, entry.checkpoint().bytes(), false)));
    }

    public boolean isFull() {
        return full;
    }

    public int fileCount() {
        return files.size();
    }

    /** Counts every file of checkpoints and of the ledger, also those that have been deleted since. */
    public int filesWritten() {
        return filesWritten;
    }

    /** Gives what the newest master inherited, if an earlier one could not list the folder, and otherwise 0. */
    public long bytesAtLastListing() {
        return bytesAtLastListing;
    }

    /** Leaves out what a worker wrote after it was fenced, of which no master knows until the next one starts. */
    public long checkpointBytes() {
        return files.values().stream()
                .filter(file -> !file.afterFence())
                .mapToLong(DataFile::bytes)
                .sum();
    }

    boolean isBroken() {
        return world.now() < brokenUntil;
    }

    List<Checkpoint> write(SimulatedWorker writer, String file, List<Records> contents, List<Long> sizes) {
        List<Checkpoint> written = new ArrayList<>();
        long offset = 0;
        for (long size : sizes) {
            written.add(new Checkpoint(file, offset, 0, size, checksums + written.size()));
            offset += size;
        }
        // The name is copied, as it is on its way to a real store, so that a benchmark counts the master's own copy.
        files.put(
                String.valueOf(file.toCharArray()),
                new DataFile(contents, checksums, offset, !writer.inService() || !writer.master.isCurrent()));
        checksums += sizes.size();
        filesWritten++;
        return written;
    }

    @Nullable
    Records read(@Nullable Checkpoint checkpoint) {
        DataFile file = checkpoint == null || isBroken() ? null : files.get(checkpoint.file());
        return file == null ? null : file.contents().get((int) (checkpoint.checksum() - file.firstChecksum()));
    }

    Optional<RecoveredState.StoredFiles> list() {
        Map<String, Long> dataSizes = new LinkedHashMap<>();
        files.forEach((name, file) -> dataSizes.put(name, file.bytes()));
        Map<String, Long> ledgerSizes = new LinkedHashMap<>();
        ledgers.forEach((name, entries) -> ledgerSizes.put(name, BYTES_AN_ENTRY * entries.size()));
        List<LedgerEntry> entries = new ArrayList<>();
        for (List<LedgerEntry> ofFile : ledgers.values()) {
            for (int at = ofFile.size() - 1; at >= 0; at--) {
                entries.add(ofFile.get(at));
            }
        }
        bytesAtLastListing = anyListingFailed ? checkpointBytes() : 0;
        anyListingFailed |= isBroken();
        return isBroken()
                ? Optional.empty()
                : Optional.of(new RecoveredState.StoredFiles(dataSizes, ledgerSizes, entries));
    }

    StorePort portOf(SimulatedMaster master) {
        return new Port(master);
    }

    private final class Port implements StorePort {
        private final SimulatedMaster master;
        private final WaitingLine queue = new WaitingLine((worker, joined) -> {});
        private final Set<WorkerName> holders = new HashSet<>();

        Port(SimulatedMaster master) {
            this.master = master;
        }

        @Override
        public String ledgerFileName(long number) {
            return "ledger-" + (1_000_000_000L + 1_000_000L * master.number + number);
        }

        /** The entries are not kept where no later master could read them. */
        @Override
        public void writeLedger(String file, List<LedgerEntry> entries, Consumer<OptionalLong> written) {
            master.process.after(CALL_MILLIS, () -> {
                boolean works = !isBroken() && !full;
                filesWritten++;
                if (works && master.number < world.scenario.masters) {
                    ledgers.put(file, entries);
                }
                master.execute(() -> written.accept(
                        works ? OptionalLong.of(BYTES_AN_ENTRY * entries.size()) : OptionalLong.empty()));
            });
        }

        @Override
        public void delete(List<String> names, Consumer<Boolean> deleted) {
            master.act("deletes checkpoints");
            boolean works = !isBroken();
            if (works) {
                names.forEach(files::remove);
                names.forEach(ledgers::remove);
            }
            master.answer(CALL_MILLIS, () -> deleted.accept(works));
        }

        @Override
        public void askForPermit(WorkerName worker, boolean awaited) {
            if (!holders.contains(worker)) {
                queue.join(worker, awaited, master.now());
            }
            admit();
        }

        @Override
        public void returnPermit(WorkerName worker, long bytes, Duration took) {
            cancelPermit(worker);
        }

        @Override
        public void cancelPermit(WorkerName worker) {
            queue.leave(worker);
            holders.remove(worker);
            admit();
        }

        private void admit() {
            while (!queue.isEmpty() && holders.size() < world.scenario.permits) {
                WorkerName next = queue.next();
                holders.add(next);
                master.execute(() -> master.controller().permitGranted(next));
            }
        }
    }
}
