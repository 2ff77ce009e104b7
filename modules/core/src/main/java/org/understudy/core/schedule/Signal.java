package org.understudy.core.schedule;

import java.time.Duration;
import java.util.List;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.ledger.Partition;

/**
 * Something that happened, told to the scheduler. A signal about a worker that is lost or released, a piece that was
 * given up, or an attempt that is over is stale and changes nothing.
 */
public sealed interface Signal {
    /** Sent about ten times a second. */
    record Tick() implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** Hadoop wants a worker for this attempt. For a map that had succeeded, it means that the output is gone. */
    record AttemptWaiting(AttemptKey attempt) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The worker that ran or assembled the attempt is free again, though it may still be saving. */
    record AttemptSucceeded(AttemptKey attempt) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The attempt, waiting or started, failed or was killed. If it ran whole, its worker has been reported lost. If it
     * was divided, its pieces stay good, and the running ones go on.
     */
    record AttemptEnded(AttemptKey attempt) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The output that this map's attempt has ready is not to be used, nor any checkpoint. The task runs again.
     *
     * @param cuts the rising positions at which its pieces must meet; with none it runs whole
     */
    record OutputDoubted(AttemptKey attempt, List<Long> cuts) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * Work for this task failed where stock Hadoop would not have run it: in a piece, or in a JVM that had run other
     * work. The task starts again whole, in an unused JVM.
     */
    record NeedsOwnJvm(TaskKey task) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * This attempt failed while an earlier one may still be alive. Its worker's loss follows.
     *
     * @param awaitsOutput the earlier attempt has finished, and its output is on a silent node
     */
    record CopyFailed(AttemptKey attempt, boolean awaitsOutput) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The node that has this finished map's output answers again, after the map's copy failed. */
    record OutputReturned(AttemptKey attempt) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The output for which this map was waiting since its copy failed is lost for good. */
    record OutputGone(TaskKey task) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** A task is blocked from when its worker is fenced until that worker stops. No other may run it meanwhile. */
    record TaskBlocked(TaskKey task, boolean blocked) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The task has failed for good, in a job that allows some to. */
    record TaskGivenUp(TaskKey task) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** YARN granted a container of this kind, and its JVM is starting. */
    record WorkerGranted(WorkerName worker, NodeName node, TaskKind kind) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    record WorkerReady(WorkerName worker) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** A suspect gets no new work, its attempt is not copied, and its silence is not taken for slowness. */
    record WorkerSuspected(WorkerName worker, boolean suspected) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The worker is fenced or gone, with whatever it had not saved. The scheduler orders the attempts whose home it
     * was killed.
     *
     * @param fault true for a verdict, or an end that the job did not bring about; only a fault opens a recovery level
     */
    record WorkerLost(WorkerName worker, boolean fault) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The worker was judged dead on silence and is left running, because its task may have outside effects. That holds
     * until it is no longer suspected, or is lost.
     */
    record WorkerHeld(WorkerName worker, boolean nodeSilent) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** Tasks keep failing on the worker's node, so it takes nothing new. */
    record WorkerBarred(WorkerName worker) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** YARN may preempt the worker once the notice is over. Its node stays, and goes on serving its output. */
    record WorkerRecalled(WorkerName worker, Duration notice) implements Signal {
        /** With the notice that YARN gives by default. */
        public WorkerRecalled(WorkerName worker) {
            this(worker, Duration.ofSeconds(15));
        }

        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The node will be removed once the notice is over, with its workers and its map output. */
    record NodeRecalled(NodeName node, Duration notice) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    record NodeReprieved(NodeName node) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The master will exit once the notice is over, and its workers with it. */
    record MasterLeaving(Duration notice) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** Where the output of a map lies that an earlier master saw succeed. */
    record OutputInherited(AttemptKey attempt, NodeName node) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** A verdict on the node. It comes after the signals for those of its workers that were fenced. */
    record NodeLost(NodeName node) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    record NodeReturned(NodeName node) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** Whether other applications are waiting for room that this job holds. */
    record Pressure(boolean othersWaiting) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** Whether other applications may be waiting for containers, although YARN's figures show free room. */
    record Contention(boolean othersMayWait) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** From each heartbeat after the piece's first record: the position that it has reached in the task's input. */
    record PieceProgress(WorkerName worker, long piece, long position) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The time that the piece has so far spent in the job's own set-up and clean-up. It is sent whenever that changes,
     * and before the piece's end.
     */
    record SetupMeasured(WorkerName worker, long piece, Duration cost) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** From each heartbeat: the share of a whole map's input that is read, or a reduce's progress as Hadoop has it. */
    record AttemptProgress(AttemptKey attempt, double share) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The piece covered its range up to {@code end}, which is past its start. Its output is on the worker's disk, and
     * the worker is free. If it is to be saved, that goes on in the background.
     *
     * @param fixedCost the time that did not depend on the piece's size, without the job's own set-up
     * @param communication the time spent reading input
     * @param computation the rest
     */
    record PieceFinished(
            WorkerName worker, long piece, long end, Duration fixedCost, Duration communication, Duration computation)
            implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** For a whole map this comes after its {@link AttemptSucceeded}. */
    record PieceSaved(WorkerName worker, long piece, long bytes, Duration took) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The worker gave up saving the piece, which is still on its disk. */
    record PieceNotSaved(WorkerName worker, long piece) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** As {@link PieceNotSaved}, for a piece whose saving was found too costly. */
    record PieceTooCostly(WorkerName worker, long piece) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The worker holds the partition that it was ordered to fetch. */
    record Shuffled(WorkerName worker, Partition partition) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The task's state cannot be saved, so the running piece goes on to the task's end. */
    record StateNotSaved(WorkerName worker, long piece) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The state in the task's checkpoints cannot be restored. The task starts again whole. */
    record StateNotRestored(TaskKey task) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The worker could not read these pieces, and so has assembled nothing, or has not run the piece that follows them. It
     * is free again, and the attempt goes on.
     */
    record PiecesUnreadable(WorkerName worker, AttemptKey attempt, List<Long> pieces) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /**
     * The map's running piece cannot read the version of the input that the task's other pieces read, so it is
     * discarded. It still ends with a {@link PieceFinished}.
     *
     * @param worthRetrying whether this worker might yet find that version, now that it is known
     */
    record InputUnavailable(WorkerName worker, long piece, boolean worthRetrying) implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The store is full or broken: nothing more is saved. */
    record SavingStopped() implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** A piece wrote side files, so the map phase is not divisible after all. Unfinished maps start again, whole. */
    record DivisionRefused() implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    /** The same for the reduces. */
    record ReduceDivisionRefused() implements Signal {
        @Override
        public void passTo(Handler handler) {
            handler.on(this);
        }
    }

    void passTo(Handler handler);

    /** Has a method for each kind of signal, so a new kind does not compile until it is handled. */
    interface Handler {
        void on(Tick signal);

        void on(AttemptWaiting signal);

        void on(AttemptSucceeded signal);

        void on(AttemptEnded signal);

        void on(OutputDoubted signal);

        void on(NeedsOwnJvm signal);

        void on(CopyFailed signal);

        void on(OutputReturned signal);

        void on(OutputGone signal);

        void on(TaskBlocked signal);

        void on(TaskGivenUp signal);

        void on(WorkerGranted signal);

        void on(WorkerReady signal);

        void on(WorkerSuspected signal);

        void on(WorkerLost signal);

        void on(WorkerHeld signal);

        void on(WorkerBarred signal);

        void on(WorkerRecalled signal);

        void on(NodeRecalled signal);

        void on(NodeReprieved signal);

        void on(MasterLeaving signal);

        void on(OutputInherited signal);

        void on(NodeLost signal);

        void on(NodeReturned signal);

        void on(Pressure signal);

        void on(Contention signal);

        void on(PieceProgress signal);

        void on(SetupMeasured signal);

        void on(AttemptProgress signal);

        void on(PieceFinished signal);

        void on(PieceSaved signal);

        void on(PieceNotSaved signal);

        void on(PieceTooCostly signal);

        void on(Shuffled signal);

        void on(StateNotSaved signal);

        void on(StateNotRestored signal);

        void on(PiecesUnreadable signal);

        void on(InputUnavailable signal);

        void on(SavingStopped signal);

        void on(DivisionRefused signal);

        void on(ReduceDivisionRefused signal);
    }
}
