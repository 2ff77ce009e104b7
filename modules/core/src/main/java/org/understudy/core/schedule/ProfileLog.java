package org.understudy.core.schedule;

import org.understudy.core.event.PlanEvent;
import org.understudy.core.straggler.NodeProfile;
import org.understudy.core.straggler.StragglerDetector;

/** Writes the straggler detector's findings to the event log. */
final class ProfileLog implements StragglerDetector.Listener {
    private static final double MEGABYTE = 1 << 20;

    private final Journal journal;

    ProfileLog(Journal journal) {
        this.journal = journal;
    }

    @Override
    public void profiled(NodeProfile node, double speed, double shortfall) {
        double millisPerMegabyte = 1000 * MEGABYTE / speed;
        journal.log(new PlanEvent.Profile(
                journal.at(),
                node.name().toString(),
                journal.at(node.firstRecordAt()),
                Math.round(speed),
                millisPerMegabyte * node.communicationShare(),
                millisPerMegabyte * (1 - node.communicationShare()),
                shortfall));
    }

    @Override
    public void foundStraggler(NodeProfile node, double relativeSpeed, String evidence) {
        journal.log(new PlanEvent.Straggler(
                journal.at(), node.name().toString(), journal.at(node.firstRecordAt()), relativeSpeed, evidence));
    }

    @Override
    public void recovered(NodeProfile node) {
        journal.log(new PlanEvent.StragglerCleared(journal.at(), node.name().toString()));
    }
}
