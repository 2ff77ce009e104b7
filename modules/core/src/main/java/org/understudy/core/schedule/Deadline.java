package org.understudy.core.schedule;

import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.TaskKind;
import org.understudy.core.straggler.NodeProfile.Standing;

/** The time by which the job should finish: the user's, or the estimate before the first fault plus 10%. */
final class Deadline {
    private static final double SLACK = 1.1;
    /** No reduce has run when the maps are planned, so what follows them can only be allowed for. */
    private static final double CLOSING_SHARE = 0.02;

    private static final double SHORTEST_CLOSING = 5;
    /** A forecast wavers; the user is told only of one that stays late. */
    private static final double PATIENCE = 4;

    private final Board board;
    private final Forecast forecast;
    private final boolean chosen;
    private double jobDue;
    private double lastOnTime;
    private boolean told;

    /** The default deadline makes no allowance for a long reduce, so it says nothing once the maps have been done. */
    private boolean mapsWereDone;

    Deadline(Board board, Forecast forecast) {
        this.board = board;
        this.forecast = forecast;
        this.chosen = board.policy.deadline().isPresent();
        this.jobDue = board.policy.deadline().map(Board::seconds).orElse(Double.POSITIVE_INFINITY);
    }

    void review() {
        double now = board.now();
        boolean mapping = board.tasks.unfinished(TaskKind.MAP) > 0;
        mapsWereDone |= !mapping;
        double mapsEnd = now + forecast.mapsLeft();
        double expected = mapping ? mapsEnd + closing(mapsEnd) : now;
        if (!chosen && mapping && (!board.faulted || Double.isInfinite(jobDue))) {
            jobDue = SLACK * expected;
        }
        if (expected <= jobDue || Double.isInfinite(expected) || (mapsWereDone && !chosen)) {
            lastOnTime = now;
        } else if (!told && now <= jobDue && awaitsCrossCheck()) {
            lastOnTime = now;
        } else if (!told && (now - lastOnTime >= PATIENCE || now > jobDue)) {
            told = true;
            Journal journal = board.journal;
            journal.log(new PlanEvent.DeadlineAtRisk(journal.at(), journal.at(jobDue), journal.at(expected), chosen));
        }
    }

    /** Whether input that is read {@code seconds} from now leaves time for the rest of the job. */
    boolean allows(double seconds) {
        double mapsEnd = board.now() + seconds;
        return mapsEnd + closing(mapsEnd) <= jobDue;
    }

    /** Late by more than the allowance for the rest of the job, so not by a forecast's wavering. */
    boolean isMissedBy(double seconds) {
        return board.now() + seconds > jobDue;
    }

    /** A node that is found slow changes places with a standby, and the forecast with it. */
    private boolean awaitsCrossCheck() {
        return board.canShare()
                && board.workers.all().stream().anyMatch(worker -> worker.node.standing() == Standing.DOUBTED);
    }

    private static double closing(double mapsEnd) {
        return SHORTEST_CLOSING + CLOSING_SHARE * mapsEnd;
    }
}
