package org.understudy.runtime.client;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;

/** Sums up what a job went through. */
final class ClosingLine {
    private ClosingLine() {}

    static String of(List<JobEvent> events) {
        long verdicts = only(FaultEvent.Verdict.class, events).count()
                + only(FaultEvent.WorkerVerdict.class, events).count();
        long checkpoints = only(PlanEvent.Checkpoint.class, events).count();
        return count(verdicts, "verdict") + ", " + count(checkpoints, "checkpoint") + ", " + readAgain(events);
    }

    private static String readAgain(List<JobEvent> events) {
        long lost = only(PlanEvent.PieceLost.class, events)
                .mapToLong(PlanEvent.PieceLost::bytes)
                .sum();
        // The log does not tell how much a task that ran whole had read.
        long wholeTasks = only(PlanEvent.Restart.class, events).count()
                + only(FaultEvent.OutputLost.class, events)
                        .mapToLong(FaultEvent.OutputLost::rerun)
                        .sum();
        String restarts = count(wholeTasks, "task") + " run again from the start";
        if (lost == 0) {
            return wholeTasks == 0 ? "no input read again" : restarts;
        }
        long input = only(LifeEvent.JobStarted.class, events)
                .mapToLong(LifeEvent.JobStarted::inputBytes)
                .max()
                .orElse(0);
        String share = input > 0 ? String.format(Locale.ROOT, " (%.1f%%)", 100.0 * lost / input) : "";
        return String.format(Locale.ROOT, "%,d bytes of input read again%s", lost, share)
                + (wholeTasks == 0 ? "" : ", " + restarts);
    }

    private static <T extends JobEvent> Stream<T> only(Class<T> type, List<JobEvent> events) {
        return events.stream().filter(type::isInstance).map(type::cast);
    }

    private static String count(long number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }
}
