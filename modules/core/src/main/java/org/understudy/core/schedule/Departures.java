package org.understudy.core.schedule;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;

/**
 * Acts on notice: each worker concerned takes nothing new, saves all that it has, and goes back to YARN in time. Under a
 * node's long notice, it first works on until another could take over.
 */
final class Departures {
    /** We hear of a notice up to one heartbeat late, and a container takes a moment to end. */
    private static final double LAST_SECONDS = 2;
    /** Time to save a worker's pieces, and then to move its node's output. */
    private static final double SECONDS_TO_MOVE_OUT = 30;

    private static final String NODE_GOES = "its node is being removed";
    private static final String MASTER_GOES = "its master is handing over";

    private final Board board;
    private final Notices notices;
    private final Releases releases;
    private final Evacuation evacuation;
    /** Each has had one reduce moved for it, and may not have started on that yet. */
    private final Set<Worker> reliefs = new HashSet<>();

    Departures(Board board, Releases releases, Evacuation evacuation) {
        this.board = board;
        this.notices = board.notices;
        this.releases = releases;
        this.evacuation = evacuation;
    }

    void on(Signal signal) {
        if (signal instanceof Signal.WorkerRecalled recalled) {
            Worker worker = board.workers.get(recalled.worker());
            if (worker != null) {
                recall(worker, board.now() + Board.seconds(recalled.notice()), "YARN asked for its container");
            }
        } else if (signal instanceof Signal.NodeRecalled recalled) {
            recall(recalled.node(), board.now() + Board.seconds(recalled.notice()));
        } else if (signal instanceof Signal.NodeReprieved reprieved && notices.nodes.remove(reprieved.node()) != null) {
            // Its workers have handed their shares back, and leave all the same, but with no deadline.
            workersOn(reprieved.node()).forEach(notices.workers::remove);
            workersOn(reprieved.node()).forEach(notices.staying::remove);
        } else if (signal instanceof Signal.MasterLeaving leaving) {
            notices.masterLeaving = true;
            double ends = board.now() + Board.seconds(leaving.notice());
            List.copyOf(board.workers.all()).forEach(worker -> recall(worker, ends, MASTER_GOES));
        } else if (signal instanceof Signal.OutputInherited inherited) {
            notices.served(
                    board.tasks.get(inherited.attempt().task()),
                    new Task.Output(inherited.attempt(), inherited.node(), true));
        }
    }

    /** YARN may grant a container that was asked for before the notice. */
    void admit(Worker worker) {
        if (notices.masterLeaving) {
            recall(worker, board.now(), MASTER_GOES);
        } else if (notices.nodes.containsKey(worker.node.name())) {
            recall(worker, board.now(), NODE_GOES);
        } else {
            reviewStaying();
        }
    }

    void review() {
        reviewStaying();
        notices.workers.keySet().removeIf(worker -> worker.gone);
        for (Worker worker : List.copyOf(notices.workers.keySet())) {
            Notices.OnNode node = notices.nodes.get(worker.node.name());
            if (node != null && isEnding(node) && mayBeEvicted(worker)) {
                board.order(new Order.Evict(worker.name));
            }
        }
        for (Notices.OnNode node : notices.nodes.values()) {
            if (node.lost) {
                continue;
            }
            boolean outputNeeded = evacuation.review(node);
            if (!node.cleared
                    && !outputNeeded
                    && notices.staying.stream().noneMatch(worker -> isOn(worker, node.name))
                    && notices.workers.keySet().stream().allMatch(worker -> worker.gone || !isOn(worker, node.name))) {
                node.cleared = true;
                Journal journal = board.journal;
                journal.log(new FaultEvent.NodeCleared(
                        journal.at(), node.name.toString(), journal.at() - journal.at(node.since)));
            }
        }
    }

    private void recall(NodeName name, double ends) {
        if (notices.nodes.containsKey(name)) {
            return;
        }
        Notices.OnNode node = new Notices.OnNode(name, board.now(), ends);
        notices.nodes.put(name, node);
        board.tasks.maps.stream().filter(node::serves).forEach(task -> node.outputs.put(task, new Notices.Rescue()));
        List<Worker> workers = workersOn(name);
        // A node that the job has no use for is not worth a line in its log.
        node.cleared = workers.isEmpty() && node.outputs.isEmpty();
        for (Worker worker : workers) {
            if (mayStay(worker, node)) {
                notices.staying.add(worker);
                saveKeptPieces(worker);
            } else {
                recall(worker, ends, NODE_GOES);
            }
        }
    }

    private void reviewStaying() {
        notices.staying.removeIf(worker -> worker.gone);
        reliefs.removeIf(worker -> worker.gone);
        for (Worker worker : List.copyOf(notices.staying)) {
            Notices.OnNode node = notices.nodes.get(worker.node.name());
            if (node != null && !mayStay(worker, node)) {
                recall(worker, node.ends, NODE_GOES);
            }
        }
    }

    /** Only for divisible work, which can leave at short notice. */
    private boolean mayStay(Worker worker, Notices.OnNode node) {
        return node.ends - board.now() > SECONDS_TO_MOVE_OUT
                && worker.jvm == Worker.Jvm.SHARED
                && !worker.isLeaving()
                && !worker.isSpare()
                && !findRelief(worker);
    }

    /** Maps are shared out among any who can read them, but a reduce's attempt needs a worker to itself. */
    private boolean findRelief(Worker worker) {
        TaskKind kind = worker.runsReduce() ? TaskKind.REDUCE : TaskKind.MAP;
        boolean needsItsOwn = worker.runsReduce() && worker.attempt != null;
        for (Worker other : board.workers.all()) {
            if (!notices.spares(other) || !board.canRun(other, kind)) {
                continue;
            }
            boolean able = needsItsOwn
                    ? other.attempt == null && other.homes.isEmpty() && reliefs.add(other)
                    : kind == TaskKind.REDUCE || !other.runsReduce();
            if (able) {
                return true;
            }
        }
        return false;
    }

    private void recall(Worker worker, double ends, String reason) {
        if (!notices.covers(worker)) {
            saveKeptPieces(worker);
        }
        notices.staying.remove(worker);
        notices.workers.merge(worker, ends, Math::min);
        releases.retire(worker, reason);
        board.workers.wake(worker);
    }

    /** Not those that are being merged: the worker is taking their files. */
    private void saveKeptPieces(Worker worker) {
        Attempt merging = worker.assembling || Shift.isStitching(worker) ? worker.attempt : null;
        for (long piece : List.copyOf(worker.kept.keySet())) {
            Task task = worker.kept.get(piece);
            if (board.saving && task != null && task.ledger.holds(piece) && (merging == null || merging.task != task)) {
                worker.kept.remove(piece);
                task.ledger.saveAfterAll(piece);
                worker.saving.put(piece, task);
                board.order(new Order.OfferAgain(worker.name, piece));
            }
        }
    }

    private boolean isEnding(Notices.OnNode node) {
        return board.now() >= node.ends - Math.min(LAST_SECONDS, (node.ends - node.since) / 4);
    }

    /** A task that must not run twice has every moment that YARN leaves it: the notice may yet be extended. */
    private boolean mayBeEvicted(Worker worker) {
        Attempt attempt = worker.attempt;
        return attempt == null || attempt.state != Attempt.State.WHOLE || board.mayRunTwice(attempt.task.key.kind());
    }

    private List<Worker> workersOn(NodeName node) {
        return board.workers.all().stream().filter(worker -> isOn(worker, node)).toList();
    }

    private static boolean isOn(Worker worker, NodeName node) {
        return worker.node.name().equals(node);
    }
}
