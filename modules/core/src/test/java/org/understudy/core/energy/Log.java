package org.understudy.core.energy;

import java.util.ArrayList;
import java.util.List;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;

/** Writes a job's log with times in seconds. A worker named {@code a1} is on the host {@code a}. */
final class Log {
    final List<JobEvent> events = new ArrayList<>();
    String task = "m_0";
    private long now;
    private int masters;

    Log at(double seconds) {
        now = Math.round(1000 * seconds);
        return this;
    }

    Log master(String host) {
        events.add(new LifeEvent.MasterStarted(now, ++masters, host + ":1"));
        return this;
    }

    Log submitted(int seconds) {
        return add(new LifeEvent.JobStarted(now, 1000L * seconds, "job", "ada", 1, 1, 100, true, true));
    }

    Log grant(String worker) {
        return add(new LifeEvent.WorkerGranted(now, worker, node(worker)));
    }

    Log release(String worker) {
        return add(new LifeEvent.WorkerEnded(now, worker, "done"));
    }

    Log pool(String worker) {
        return add(new PlanEvent.PoolJoined(now, node(worker), worker, false));
    }

    Log attempt(String attempt, String worker) {
        return add(new LifeEvent.AttemptStarted(now, attempt, worker, node(worker)));
    }

    Log ended(String attempt, String state) {
        return add(new LifeEvent.AttemptEnded(now, attempt, state));
    }

    Log piece(long piece, String worker, long start) {
        return add(new PlanEvent.PieceStarted(now, piece, task, worker, node(worker), start, 100, 0));
    }

    Log finished(long piece, long start, long end) {
        return add(new PlanEvent.PieceFinished(now, piece, task, "", start, end, 0));
    }

    Log saved(long piece, int seconds) {
        return add(new PlanEvent.Checkpoint(now, piece, task, 1, 1000L * seconds));
    }

    Log assembly(String attempt) {
        return add(new PlanEvent.Assembly(now, attempt, 2, 1));
    }

    Log usage(String worker, int seconds, double load, double share, Double joules) {
        return add(new LifeEvent.Usage(now, worker, 1000L * seconds, load, share, joules));
    }

    Log done() {
        return add(new LifeEvent.JobFinished(now, "SUCCEEDED"));
    }

    Log add(JobEvent event) {
        events.add(event);
        return this;
    }

    JobTimeline timeline() {
        return JobTimeline.of(events);
    }

    private static String node(String worker) {
        return worker.charAt(0) + ":" + worker.substring(1);
    }
}
