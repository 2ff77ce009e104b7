package org.understudy.runtime.master;

import java.time.Duration;
import java.time.Instant;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.counters.LimitExceededException;
import org.apache.hadoop.mapreduce.v2.api.records.Phase;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.schedule.Signal;
import org.understudy.runtime.master.RemoteWorker.Assignment;
import org.understudy.runtime.protocol.Heartbeat;
import org.understudy.runtime.protocol.Report;

/** Acts on what workers say of their work, and passes the progress of divided attempts on to Hadoop. */
final class WorkerReports {
    /** Pieces sort as they go, so only the assembly is left when the input is read. */
    private static final double READING_SHARE = 0.95;

    private static final int SILENCES_IN_A_STALL = 6;
    private static final int STALL_LENIENCY = 4;

    private final ControlLoop loop;
    private final JobState state;
    private final Director director;
    private final HostStanding hosts;
    private final Duration taskTimeout;
    private Duration stallLimit;
    private boolean savingStopped;
    private boolean divisionRefused;

    WorkerReports(JobFacts facts, ControlLoop loop, JobState state, Director director, HostStanding hosts) {

        this.loop = loop;
        this.state = state;
        this.director = director;
        this.hosts = hosts;
        this.taskTimeout = facts.taskTimeout();
        this.stallLimit = facts.patience().workerSilence().multipliedBy(SILENCES_IN_A_STALL);
    }

    void take(RemoteWorker worker, Heartbeat heartbeat) {
        long number = heartbeat.reportsBefore();
        for (Report report : heartbeat.reports()) {
            if (++number > worker.reportsSeen && worker.inService()) {
                worker.reportsSeen = number;
                take(worker, report);
            }
        }
        Assignment work = worker.assignment;
        if (worker.inService()
                && work != null
                && work.command == heartbeat.activity().command()) {
            progress(worker, work, heartbeat.activity());
        }
    }

    /** About once a second. */
    void review() {
        for (Roster.Started attempt : state.roster().started()) {
            if (!attempt.whole) {
                double read = state.scheduler().progress(attempt.key.task());
                state.attempts().report(attempt.key, Phase.MAP, READING_SHARE * read, new Counters());
            }
        }
        Instant now = loop.now();
        for (RemoteWorker worker : state.workers().inService()) {
            Assignment work = worker.assignment;
            if (work != null
                    && work.kind != Assignment.Kind.WHOLE
                    && !state.detector().isSilent(worker.name)) {
                checkForHang(worker, work, Duration.between(work.lastPulse, now));
            }
        }
    }

    /** A piece that is stuck cannot be ended or copied, so the only way to move its input is to give its worker up. */
    private void checkForHang(RemoteWorker worker, Assignment work, Duration still) {
        if (still.compareTo(taskTimeout) > 0) {
            fail(worker, work, "Timed out after " + taskTimeout.toSeconds() + " secs without progress", true);
        } else if (still.compareTo(stallLimit) > 0) {
            // If the job's own code is that slow, or hangs, this soon gives way to the task timeout.
            stallLimit = stallLimit.multipliedBy(STALL_LENIENCY);
            String evidence = "its work has not moved for " + still.toSeconds() + " s";
            state.detector().condemn(worker.name, worker.node, evidence, loop.now());
            director.lose(worker, evidence, true, true);
        }
    }

    /** The work in hand failed by its own fault. Its JVM is not to be trusted with more. */
    void fail(RemoteWorker worker, Assignment work, String diagnostics, boolean dumpThreads) {
        if (state.attempts().isRunning(work.attempt)) {
            hosts.taskFailedOn(worker.node);
            state.attempts().fail(work.attempt, diagnostics);
        }
        director.lose(worker, work.attempt + " failed on it", false, dumpThreads);
        director.reconcile(work.attempt);
    }

    void stopSaving(String reason) {
        if (!savingStopped) {
            savingStopped = true;
            warn("no more checkpoints are saved: " + reason);
            director.signal(new Signal.SavingStopped());
        }
    }

    private void progress(RemoteWorker worker, Assignment work, Heartbeat.Activity activity) {
        if (activity.pulse() != work.pulse) {
            work.pulse = activity.pulse();
            work.lastPulse = loop.now();
        }
        if (work.kind == Assignment.Kind.PIECE && activity.position() >= 0) {
            director.signal(new Signal.PieceProgress(worker.name, work.piece(), activity.position()));
        } else if (work.kind == Assignment.Kind.WHOLE) {
            director.signal(new Signal.AttemptProgress(work.attempt, activity.share()));
        }
    }

    private void take(RemoteWorker worker, Report report) {
        Assignment work = worker.assignment;
        if (work != null && work.kind == Assignment.Kind.WHOLE) {
            // Its end came by Hadoop's umbilical, and the scheduler must hear of that before its save.
            director.reconcile(work.attempt);
            work = worker.assignment;
        }
        if (!worker.inService()) {
            return;
        }
        if (report instanceof Report.PieceSaved saved) {
            state.results().saved(saved.piece(), saved.checkpoint());
            director.signal(new Signal.PieceSaved(
                    worker.name, saved.piece(), saved.checkpoint().bytes(), saved.took()));
            director.reviewEmbargo();
        } else if (report instanceof Report.PieceNotSaved notSaved) {
            if (notSaved.storeFull()) {
                stopSaving(notSaved.reason());
            }
            director.signal(new Signal.PieceNotSaved(worker.name, notSaved.piece()));
        } else if (work != null) {
            workEnded(worker, work, report);
        }
    }

    private void workEnded(RemoteWorker worker, Assignment work, Report report) {
        if (report instanceof Report.PieceFinished finished) {
            worker.assignment = null;
            state.results().finished(work.piece(), finished.counters());
            director.signal(new Signal.PieceFinished(
                    worker.name,
                    work.piece(),
                    finished.end(),
                    finished.fixedCost(),
                    finished.communication(),
                    finished.computation()));
        } else if (report instanceof Report.Assembled assembled) {
            assembled(worker, work, assembled);
        } else if (report instanceof Report.Unreadable unreadable) {
            worker.assignment = null;
            warn("part of " + work.attempt.task() + " is read again, as its checkpoint is unusable: "
                    + unreadable.reason());
            director.signal(new Signal.PiecesUnreadable(worker.name, work.attempt, unreadable.pieces()));
        } else if (report instanceof Report.SideFiles) {
            refuseDivision(worker);
        } else if (report instanceof Report.Failed failed) {
            fail(worker, work, "Error: " + failed.diagnostics(), false);
        }
    }

    private void assembled(RemoteWorker worker, Assignment work, Report.Assembled assembled) {
        Counters counters;
        try {
            counters = state.results().total(work.pieces, assembled.counters());
        } catch (LimitExceededException e) {
            // Uncut, the task would have thrown this itself.
            fail(worker, work, "Error: " + e, false);
            return;
        }
        state.attempts().succeed(work.attempt, counters);
        director.reconcile(work.attempt);
    }

    private void refuseDivision(RemoteWorker worker) {
        if (!divisionRefused) {
            divisionRefused = true;
            warn("the maps write files of their own, so they are not divisible after all, and run whole");
            director.signal(new Signal.DivisionRefused());
        }
        director.lose(worker, "its piece wrote side files", false);
    }

    private void warn(String text) {
        state.journal().accept(new LifeEvent.Warning(state.journal().now(), text));
    }
}
