package org.understudy.runtime.client;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.understudy.core.energy.Accounting;
import org.understudy.core.energy.JobEnergy;
import org.understudy.core.energy.JobTimeline;
import org.understudy.core.energy.Use;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.Tally;
import org.understudy.core.event.Wording;

/** Sums up what a job went through. */
public final class ClosingLine {
    private ClosingLine() {}

    public static String of(List<JobEvent> events) {
        return Wording.count(Tally.VERDICTS.in(events), "verdict") + ", "
                + Wording.count(Tally.CHECKPOINTS.in(events), "checkpoint") + ", " + readAgain(events);
    }

    static String energy(List<JobEvent> events) {
        Accounting accounting = Accounting.chosenIn(events);
        JobEnergy energy = accounting.of(JobTimeline.of(events));
        return "energy " + energy.total() + ", " + accounting.method(energy) + ": "
                + Arrays.stream(Use.values())
                        .map(use -> use.label() + " " + Wording.percent(energy.share(use)))
                        .collect(Collectors.joining(", "));
    }

    private static String readAgain(List<JobEvent> events) {
        long lost = Tally.INPUT_BYTES_READ_AGAIN.in(events);
        long wholeTasks = Tally.tasksRunAgainWhole(events);
        String restarts = Wording.count(wholeTasks, "task") + " run again from the start";
        // What a master took with it is in no event.
        long masters = events.stream()
                .filter(LifeEvent.MasterStarted.class::isInstance)
                .count();
        long reduced = Tally.bytesReducedAgain(events);
        String besides = (reduced > 0 ? ", " + Wording.count(reduced, "byte") + " reduced again" : "")
                + (masters > 1 ? ", besides the work in hand when a master was lost" : "");
        if (lost == 0) {
            return (wholeTasks == 0 ? "no input read again" : restarts) + besides;
        }
        long input = events.stream()
                .mapToLong(event -> event instanceof LifeEvent.JobStarted started ? started.inputBytes() : 0)
                .max()
                .orElse(0);
        String share = input > 0 ? " (" + Wording.percent((double) lost / input) + ")" : "";
        return Wording.count(lost, "byte") + " of input read again" + share + (wholeTasks == 0 ? "" : ", " + restarts)
                + besides;
    }
}
