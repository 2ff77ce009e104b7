package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.straggler.NodeProfile;
import org.understudy.core.straggler.ProgressMeter;

/** What the scheduler knows of one worker. */
final class Worker {
    /** UNUSED becomes SHARED by running divisible work, or SPENT by running any other task. */
    enum Jvm {
        UNUSED,
        SHARED,
        SPENT
    }

    /** Its part in the backup pool. */
    enum Duty {
        REGULAR,
        RESERVE,
        /** A backup at work, planned for like any other worker. */
        ENGAGED,
        /** A backup whose share is left alone while the deadline holds. */
        ENTRUSTED
    }

    final WorkerName name;
    final NodeProfile node;
    final TaskKind grantedFor;
    final ProgressMeter meter = new ProgressMeter();
    /** In the order in which it will read them. */
    final List<Share> shares = new ArrayList<>(1);
    /** The tasks whose attempts it is home to. */
    final List<Task> homes = new ArrayList<>(1);
    /** By piece: output on its way to the store, and output that will only ever be on its disk. */
    final Map<Long, Task> saving = new LinkedHashMap<>(2);

    final Map<Long, Task> kept = new LinkedHashMap<>(2);

    boolean ready;
    boolean suspected;
    /** Lost, released, or about to be fenced for an attempt that was killed. */
    boolean gone;

    boolean finishedATask;
    Jvm jvm = Jvm.UNUSED;
    Duty duty = Duty.REGULAR;
    double idleSince;
    /** Of its last sample, if that was taken on the task that it is reading now; else 0. */
    double latestRate;

    /** Why it is to be released as soon as that is safe. */
    @Nullable
    String retiring;

    @Nullable
    Run run;
    /** The attempt that it runs whole, or assembles. */
    @Nullable
    Attempt attempt;

    boolean assembling;

    /** Its part in a divided reduce, which occupies it between pieces too. Only the home has the attempt. */
    @Nullable
    Shift shift;

    @Nullable
    Task lastTask;
    /** The task that it was reading when its node was last taken for normal: the input to blame, if not the node. */
    @Nullable
    Task lastUndoubtedOn;
    /** Pieces too short to be timed double, or a speed that was once measured too low would never be put right. */
    long leastPieceBytes;

    Worker(WorkerName name, NodeProfile node, TaskKind grantedFor) {
        this.name = name;
        this.node = node;
        this.grantedFor = grantedFor;
    }

    String host() {
        return node.name().host();
    }

    String nodeName() {
        return node.name().toString();
    }

    boolean isBusy() {
        return run != null || attempt != null || shift != null;
    }

    boolean runsWhole() {
        return attempt != null && !assembling;
    }

    boolean runsReduce() {
        return shift != null || (attempt != null && !attempt.task.isMap());
    }

    boolean isLeaving() {
        return gone || retiring != null;
    }

    /** It may be given work, now or for later. */
    boolean isDependable() {
        return ready && !suspected && !isLeaving();
    }

    /** Nothing runs on it and nothing waits for it. */
    boolean isSpare() {
        return hasNothingToRead() && homes.isEmpty();
    }

    boolean hasNothingToRead() {
        return !isBusy() && shares.isEmpty();
    }

    boolean isBackup() {
        return duty != Duty.REGULAR;
    }

    boolean worksOn(Task task) {
        return (run != null && run.share.task() == task)
                || shares.stream().anyMatch(share -> share.task() == task)
                || saving.containsValue(task)
                || kept.containsValue(task);
    }

    /** Joins the share to one that it touches, or else puts it first or last. */
    void take(Share share, boolean first) {
        if (!share.task().crew.contains(this)) {
            share.task().crew.add(this);
        }
        for (int at = 0; at < shares.size(); at++) {
            Share held = shares.get(at);
            if (held.continuesInto(share) || share.continuesInto(held)) {
                shares.set(at, held.continuesInto(share) ? held.joinedTo(share) : share.joinedTo(held));
                return;
            }
        }
        shares.add(first ? 0 : shares.size(), share);
    }

    /** Removes up to {@code bytes} from the front of a share, or all of it if fewer than {@code slack} would stay. */
    Share cutFront(int index, long bytes, long slack) {
        Share share = shares.get(index);
        if (share.range().length() - slack <= bytes) {
            return shares.remove(index);
        }
        long cut = share.range().start() + bytes;
        shares.set(index, share.from(cut));
        return share.before(cut);
    }

    List<Share> surrender(Predicate<Share> which) {
        List<Share> surrendered = shares.stream().filter(which).toList();
        shares.removeIf(which);
        return surrendered;
    }

    double work(boolean pinned) {
        double work = 0;
        for (Share share : shares) {
            work += share.pinned() == pinned ? share.work() : 0;
        }
        return work;
    }
}
