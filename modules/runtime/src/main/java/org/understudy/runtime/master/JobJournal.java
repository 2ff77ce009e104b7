package org.understudy.runtime.master;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.counters.LimitExceededException;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.history.NodeObservation;
import org.understudy.core.job.NodeName;
import org.understudy.runtime.store.EventLog;

/** Takes every event of the job to its log, and sums them up as counters and as what the job saw of each host. */
final class JobJournal implements Consumer<JobEvent> {
    private static final Logger LOG = LoggerFactory.getLogger(JobJournal.class);
    private static final String COUNTER_GROUP = "Understudy";

    private enum Tally {
        SUSPICIONS,
        VERDICTS,
        PIECES,
        CHECKPOINTS,
        CHECKPOINT_BYTES,
        PIECES_RESTORED,
        INPUT_BYTES_READ_AGAIN
    }

    /** One node, for as long as the job watched it alive. */
    private static final class Watch {
        final String host;
        long millis;
        long since;
        boolean alive = true;
        int failures;

        Watch(String host, long since) {
            this.host = host;
            this.since = since;
        }
    }

    private final EventLog log;
    private final ControlLoop loop;
    private final Map<Tally, Long> tallies = new EnumMap<>(Tally.class);
    private final Map<String, Watch> watches = new HashMap<>();

    JobJournal(EventLog log, ControlLoop loop) {
        this.log = log;
        this.loop = loop;
    }

    long now() {
        return loop.now().toEpochMilli();
    }

    synchronized void sawNode(NodeName node) {
        if (watches.putIfAbsent(node.toString(), new Watch(node.host(), now())) == null) {
            accept(new LifeEvent.NodeJoined(now(), node.toString()));
        }
    }

    @Override
    public synchronized void accept(JobEvent event) {
        log.append(event);
        event.notice().ifPresent(notice -> LOG.info("Understudy: {}", notice));
        if (event instanceof FaultEvent.Suspicion) {
            add(Tally.SUSPICIONS, 1);
        } else if (event instanceof FaultEvent.WorkerVerdict) {
            add(Tally.VERDICTS, 1);
        } else if (event instanceof FaultEvent.Verdict verdict) {
            add(Tally.VERDICTS, 1);
            setAlive(verdict.node(), false, verdict.at());
        } else if (event instanceof FaultEvent.NodeReturned returned) {
            setAlive(returned.node(), true, returned.at());
        } else if (event instanceof PlanEvent.PieceFinished) {
            add(Tally.PIECES, 1);
        } else if (event instanceof PlanEvent.PieceLost lost) {
            add(Tally.INPUT_BYTES_READ_AGAIN, lost.bytes());
        } else if (event instanceof PlanEvent.Checkpoint checkpoint) {
            add(Tally.CHECKPOINTS, 1);
            add(Tally.CHECKPOINT_BYTES, checkpoint.bytes());
        } else if (event instanceof PlanEvent.Assembly assembly) {
            add(Tally.PIECES_RESTORED, assembly.restored());
        }
    }

    /** Left out of a job that has no room for them: past Hadoop's limit on counters the job would fail. */
    synchronized void publishCounters(Counters jobCounters, Job job) {
        Counters all;
        try {
            all = job.getAllCounters();
        } catch (LimitExceededException overAlready) {
            return;
        }
        if (all.countCounters() + Tally.values().length <= Limits.getCountersMax()
                && StreamSupport.stream(all.spliterator(), false).count() < Limits.getGroupsMax()) {
            for (Tally tally : Tally.values()) {
                jobCounters.findCounter(COUNTER_GROUP, tally.name()).setValue(tallies.getOrDefault(tally, 0L));
            }
        }
    }

    synchronized List<NodeObservation> observations(Map<String, Double> relativeSpeeds) {
        List<NodeObservation> observations = new ArrayList<>();
        for (Watch watch : watches.values()) {
            Double speed = relativeSpeeds.get(watch.host);
            observations.add(new NodeObservation(
                    watch.host,
                    Duration.ofMillis(watch.millis + (watch.alive ? now() - watch.since : 0)),
                    watch.failures,
                    speed == null ? OptionalDouble.empty() : OptionalDouble.of(speed)));
        }
        return observations;
    }

    private void setAlive(String node, boolean alive, long at) {
        Watch watch = watches.get(node);
        if (watch == null || watch.alive == alive) {
            return;
        }
        if (!alive) {
            watch.millis += at - watch.since;
            watch.failures++;
        }
        watch.alive = alive;
        watch.since = at;
    }

    private void add(Tally tally, long amount) {
        tallies.merge(tally, amount, Long::sum);
    }
}
