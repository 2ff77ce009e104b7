package org.understudy.simulation.world;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.port.YarnUpdate;
import org.understudy.core.control.state.Assignment;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.WorkerName;
import org.understudy.core.protocol.Blob;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.Heartbeat;
import org.understudy.core.protocol.Reply;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.simulation.model.Records;
import org.understudy.simulation.model.SimulatedProcess;
import org.understudy.simulation.model.Violation;

/** A worker's JVM: its link to the master, its queue of work, and the faults that it can have. */
public final class SimulatedWorker {

    private static final long CALL_TIMEOUT_MILLIS = 10_000;
    private static final int MOST_REFUSALS = 3;

    public final SimulatedNode node;
    public final SimulatedMaster master;
    public final SimulatedProcess process;

    /** The output of pieces, by their ids. */
    final Map<Long, Records> disk = new HashMap<>();
    /** The version of each map's input that it has open, least recently read first. */
    final Map<TaskKey, Integer> openInputs = new LinkedHashMap<>();

    final SimulatedSaver saver;
    /** The reduce's input that it holds, and how far it has read that. */
    Records.@Nullable ReduceInput partition;

    long partitionPosition;

    @Nullable
    SimulatedOpenTask openTask;

    /** A new JVM reads at {@code coldPace} of its node's speed for its first {@code coldMillis}. */
    long coldMillis;

    final double coldPace;

    private final World world;
    private final long launchedAt;
    private final SimulatedContainer container;
    private final List<WorkerReport> unacknowledged = new ArrayList<>();
    private final Deque<SimulatedWork> queue = new ArrayDeque<>(1);
    /** The unsaved pieces whose records are only in the sort buffer, which another task's work would need. */
    private final List<Long> inSortBuffer = new ArrayList<>();

    private @Nullable TaskKey replayed;
    private @Nullable SimulatedWork latest;
    private long reportsAcknowledged;
    private long commandsSeen;
    private long calls;
    private boolean calling;
    private long calledAt;
    private long cutOffFor;
    private int refusals;
    private long interval = 200;
    private long lease = 60_000;
    private long heardAt = -1;
    private long idleSince;
    private boolean timedOutBefore;
    private boolean ranJobCode;
    private boolean dismissed;
    private boolean atFault;
    private boolean preempted;

    SimulatedWorker(World world, SimulatedMaster master, SimulatedNode node, SimulatedContainer container) {
        this.world = world;
        this.launchedAt = world.now();
        this.master = master;
        this.node = node;
        this.container = container;
        this.process = new SimulatedProcess(world.clock, world.longestPause(), this::takeAway);
        this.saver = new SimulatedSaver(world, this);
        this.coldMillis = world.between(2000, 4000);
        this.coldPace = world.random.nextDouble(0.3, 1);
    }

    public WorkerName name() {
        return container.name();
    }

    public boolean inService() {
        return container.inService();
    }

    /** Gives the work in hand, or null. */
    public @Nullable SimulatedWork work() {
        return queue.peek();
    }

    /** Gives the work in hand or, if there is none, the last that it did. */
    public @Nullable SimulatedWork latestWork() {
        return latest;
    }

    public long launchedAt() {
        return launchedAt;
    }

    /** Gives the time of the last call that its master took, or -1. */
    public long heardAt() {
        return heardAt;
    }

    /** Gives the time for which it has run with nothing to do or to save. */
    public long idleMillis() {
        return heardAt >= 0 && queue.isEmpty() && saver.isIdle() ? process.ownTime() - idleSince : 0;
    }

    /** Whether it has failed in a way that stock Hadoop would count against its task. */
    public boolean isAtFault() {
        return atFault;
    }

    /** Whether its master has at some time gone without a call from it for about as long as Hadoop waits. */
    public boolean wasUnheardForTheTimeout() {
        long since = Math.max(heardAt, launchedAt);
        return timedOutBefore
                || process.hasExpired()
                || (world.now() - since >= world.longestPause() && process.isAlive());
    }

    /** Whether YARN has taken it away, or it has been frozen for Hadoop's timeout. */
    public boolean wasTakenAway() {
        return preempted || process.hasExpired();
    }

    /** Ends the process as the job's code does with {@code System.exit}. */
    public void exit() {
        atFault = true;
        container.end(YarnUpdate.ExitCause.OTHER, 1);
    }

    /** Ends the process as {@code kill -9} does. */
    public void kill() {
        atFault = true;
        container.end(YarnUpdate.ExitCause.SIGNALLED, 137);
    }

    /** Has YARN ask for the container, and take it at the end of the notice. */
    public void preempt(Duration notice) {
        master.cluster.askBack(name());
        world.clock.after(notice, this::takeAway);
    }

    /** Has YARN take the container with no notice. */
    public void takeAway() {
        preempted = true;
        container.end(YarnUpdate.ExitCause.PREEMPTED, -102);
    }

    @Override
    public String toString() {
        return name() + " on " + node.name;
    }

    void launch() {
        process.afterRunning(world.yarn.startMillis.applyAsLong(this), () -> {
            idleSince = process.ownTime();
            if (world.yarn.failsToStart.test(this)) {
                exit();
            } else {
                beat();
            }
        });
    }

    /** A map's records go straight to the sort buffer only on a worker that has read the map from its start. */
    void replay(TaskKey map, Command.RunPiece piece) {
        replayed = piece.start() == 0 ? map : replayed;
        if (map.equals(replayed) && !piece.save()) {
            inSortBuffer.add(piece.piece());
        }
    }

    void takeSortBufferFor(TaskKey task) {
        if (!task.equals(replayed)) {
            inSortBuffer.forEach(disk::remove);
            inSortBuffer.clear();
            replayed = null;
        }
    }

    void markAtFault() {
        atFault = true;
    }

    /** Returns whether the job's code has run in this JVM before. */
    boolean enterJobCode() {
        boolean before = ranJobCode;
        ranJobCode = true;
        return before;
    }

    /** Work that speaks for its attempt sends Hadoop a status about as often as the worker sends a heartbeat. */
    void wasHeard() {
        timedOutBefore = wasUnheardForTheTimeout();
        heardAt = world.now();
        if (!queue.isEmpty()) {
            queue.element().sendStatus();
        }
    }

    void report(WorkerReport report) {
        unacknowledged.add(report);
        if (unacknowledged.size() == 1) {
            process.after(0, this::call);
        }
    }

    void workEnded() {
        queue.remove();
        idleSince = process.ownTime();
        startNext();
    }

    static void require(boolean possible, String problem, Object command) {
        if (!possible) {
            throw new Violation("a worker can carry out each command", problem + ": " + command);
        }
    }

    private void beat() {
        call();
        process.afterRunning(interval, this::beat);
    }

    private void call() {
        if (!master.process.isAlive()) {
            haltIf(++refusals >= MOST_REFUSALS);
            return;
        }
        if (calling && process.ownTime() - calledAt < CALL_TIMEOUT_MILLIS) {
            return;
        }
        cutOffFor += calling ? CALL_TIMEOUT_MILLIS : 0;
        haltIf(cutOffFor > lease);
        calling = true;
        calledAt = process.ownTime();
        long number = ++calls;
        Heartbeat.Activity activity =
                queue.isEmpty() ? Heartbeat.Activity.IDLE : queue.element().activity();
        Heartbeat heartbeat = new Heartbeat(
                name().container(), reportsAcknowledged, List.copyOf(unacknowledged), commandsSeen, activity, null);
        master.heartbeat(
                container,
                heartbeat,
                reply -> process.after(0, () -> {
                    if (number == calls) {
                        calling = false;
                        if (world.repliesLost == 0 || world.random.nextDouble() >= world.repliesLost) {
                            take(reply, heartbeat.reports().size());
                        }
                    }
                }));
    }

    private void take(Reply reply, int reportsSent) {
        cutOffFor = 0;
        reportsAcknowledged += reportsSent;
        unacknowledged.subList(0, reportsSent).clear();
        if (!unacknowledged.isEmpty()) {
            process.after(0, this::call);
        }
        if (reply instanceof Reply.Proceed proceed) {
            interval =
                    Math.max(world.scenario.heartbeatMillis, proceed.interval().toMillis());
            lease = proceed.lease().toMillis();
            for (Command command : proceed.commands()) {
                command.passTo(new Commands(++commandsSeen));
            }
        } else if (reply instanceof Reply.Fenced) {
            haltIf(true);
        } else if (!dismissed) {
            dismissed = true;
            if (queue.isEmpty()) {
                startNext();
            }
        }
    }

    private void haltIf(boolean cutOff) {
        if (cutOff) {
            container.end(YarnUpdate.ExitCause.CUT_OFF, 75);
        }
    }

    private void startNext() {
        if (dismissed) {
            container.end(YarnUpdate.ExitCause.OTHER, 0);
        } else if (!queue.isEmpty()) {
            latest = queue.element();
            latest.begin();
        }
    }

    private final class Commands implements Command.Handler {
        private final long number;

        Commands(long number) {
            this.number = number;
        }

        @Override
        public void on(Command.RunWhole command) {
            add(command.task(), Assignment.Kind.WHOLE, work -> work.runWhole(command));
        }

        @Override
        public void on(Command.RunPiece command) {
            SimulatedWork piece = make(command.task(), Assignment.Kind.PIECE, work -> work.runPiece(command));
            piece.pieceIs(command);
            add(piece);
        }

        @Override
        public void on(Command.Shuffle command) {
            add(command.task(), Assignment.Kind.SHUFFLE, work -> work.shuffle(command));
        }

        @Override
        public void on(Command.Assemble command) {
            add(command.task(), Assignment.Kind.ASSEMBLY, work -> work.assemble(command));
        }

        @Override
        public void on(Command.Stitch command) {
            add(command.task(), Assignment.Kind.STITCH, work -> work.stitch(command));
        }

        @Override
        public void on(Command.ExtendPiece command) {
            withPiece(command.piece(), reading -> reading.extendTo(command.end()));
        }

        @Override
        public void on(Command.EndPiece command) {
            withPiece(command.piece(), SimulatedReading::endSoon);
        }

        @Override
        public void on(Command.Save command) {
            saver.save(command);
        }

        @Override
        public void on(Command.SkipSave command) {
            saver.skip(command);
        }

        @Override
        public void on(Command.OfferAgain command) {
            saver.offerAgain(command);
        }

        @Override
        public void on(Command.FetchOutput command) {
            saver.fetch(command);
        }

        @Override
        public void on(Command.Compact command) {
            saver.compact(command);
        }

        private void add(Blob task, Assignment.Kind kind, Consumer<SimulatedWork> script) {
            add(make(task, kind, script));
        }

        private void add(SimulatedWork work) {
            queue.add(work);
            if (queue.size() == 1) {
                startNext();
            }
        }

        private SimulatedWork make(Blob task, Assignment.Kind kind, Consumer<SimulatedWork> script) {
            return new SimulatedWork(world, SimulatedWorker.this, master.hadoop.attemptOf(task), kind, number, script);
        }

        private void withPiece(long piece, Consumer<SimulatedReading> action) {
            queue.stream().filter(work -> work.piece() == piece).forEach(work -> action.accept(work.reading()));
        }
    }
}
