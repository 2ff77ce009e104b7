package org.understudy.runtime.master;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEvent;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEventType;
import org.apache.hadoop.service.CompositeService;
import org.apache.hadoop.yarn.event.EventHandler;

/** Lets Hadoop's committer commit or abort the job only after the master has proved that it is still the job's. */
final class GuardedCommitter extends CompositeService implements EventHandler<CommitterEvent> {
    private final EventHandler<CommitterEvent> stock;
    private final ResourceManagerLink resourceManager;
    private final Runnable jobEnding;
    private final ExecutorService inOrder = Executors.newSingleThreadExecutor(ControlLoop.daemons("commit-guard"));

    GuardedCommitter(EventHandler<CommitterEvent> stock, ResourceManagerLink resourceManager, Runnable jobEnding) {
        super(GuardedCommitter.class.getName());
        this.stock = stock;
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
            stock.handle(event);
        });
    }
}
