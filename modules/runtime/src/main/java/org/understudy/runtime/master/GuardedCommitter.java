package org.understudy.runtime.master;

import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEvent;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEventType;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterJobCommitEvent;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.yarn.event.EventHandler;
import org.understudy.runtime.store.Daemons;

/** Lets Hadoop's committer commit or abort the job only after the master has proved that it is still the job's.
 * A master that is thawed in the middle of an abort, or of a commit that cannot be repeated, would undo its successor's work, so no watchdog may replace it on silence from then on. */
final class GuardedCommitter extends CompositeService implements EventHandler<CommitterEvent> {
    private final EventHandler<CommitterEvent> stock;
    private final ResourceManagerLink resourceManager;
    private final OutputCommitter committer;
    private final Succession succession;
    private final Runnable jobEnding;
    private final ExecutorService inOrder = Executors.newSingleThreadExecutor(Daemons.named("commit-guard"));

    GuardedCommitter(
            EventHandler<CommitterEvent> stock,
            OutputCommitter committer,
            ResourceManagerLink resourceManager,
            Succession succession,
            Runnable jobEnding) {
        super(GuardedCommitter.class.getName());
        this.stock = stock;
        this.committer = committer;
        this.succession = succession;
        this.resourceManager = resourceManager;
        this.jobEnding = jobEnding;
        addIfService(stock);
    }

    @Override
    public void handle(CommitterEvent event) {
        if (event.getType() != CommitterEventType.JOB_COMMIT && event.getType() != CommitterEventType.JOB_ABORT) {
            // The others touch only this master's own folder.
            stock.handle(event);
            return;
        }
        jobEnding.run();
        inOrder.execute(() -> {
            resourceManager.proveCurrent().join();
            if (!isRepeatable(event)) {
                succession.beginSoleStep();
            }
            stock.handle(event);
        });
    }

    private boolean isRepeatable(CommitterEvent event) {
        try {
            return event instanceof CommitterJobCommitEvent commit
                    && committer.isCommitJobRepeatable(commit.getJobContext());
        } catch (IOException | RuntimeException e) {
            // Hadoop asks again, and reports it.
            return false;
        }
    }
}
