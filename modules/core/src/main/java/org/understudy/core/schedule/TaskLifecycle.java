package org.understudy.core.schedule;

import static org.understudy.core.job.TaskKind.MAP;

import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.ledger.Piece;
import org.understudy.core.schedule.state.NodeNotice;
import org.understudy.core.schedule.state.RunningPiece;
import org.understudy.core.schedule.state.SchedulerState;
import org.understudy.core.schedule.state.TrackedAttempt;
import org.understudy.core.schedule.state.TrackedAttempt.State;
import org.understudy.core.schedule.state.TrackedTask;
import org.understudy.core.schedule.state.TrackedWorker;
import org.understudy.core.schedule.state.WorkerState;
import org.understudy.core.schedule.state.WorkerTable;

/** Takes each task through its attempts, from Hadoop's request for a worker to the attempt's end. */
record TaskLifecycle(SchedulerContext context, SchedulerState state, PieceLifecycle pieces) {

    void request(AttemptKey key) {
        if (state.tasks.attempt(key) != null) {
            return;
        }
        TrackedTask task = state.tasks.get(key.task());
        task.addAttempt(key, state.now());
        if (task.isDone()) {
            reopen(task);
        }
        findWorker(task);
    }

    void runWhole(TrackedWorker worker, TrackedTask task) {
        TrackedAttempt attempt = start(task, worker, State.WHOLE);
        boolean saved = task.isMap() && state.isSaving() && state.job.reduces() > 0;
        OptionalLong saveAs = saved ? OptionalLong.of(state.newPieceId()) : OptionalLong.empty();
        worker.open(task);
        state.workers.moveTo(worker, new WorkerState.RunningWhole(attempt, saveAs));
        OptionalLong cuttableBytes =
                task.isMap() && task.isCuttable() ? OptionalLong.of(task.size()) : OptionalLong.empty();
        context.order(new Order.RunWhole(worker.name, attempt.key, saveAs, cuttableBytes));
    }

    /** Makes the worker the map's home. It takes all of the input that is in no piece and no share. */
    void homeMap(TrackedWorker home, TrackedTask map) {
        start(map, home, State.HOMED);
        home.addHome(map);
        for (TrackedWorker other : map.workers()) {
            if (other != home) {
                other.keptPieces(map).forEach(piece -> pieces.redoAtHome(map, piece.id()));
                other.surrender(share -> !state.isSaving() && share.task() == map);
                RunningPiece piece = other.piece();
                if (map.runsInOrder() && piece != null && piece.task == map) {
                    pieces.endEarly(piece);
                }
            }
        }
        state.workers.wakeWorkersOf(map);
        map.unclaimed().forEach(share -> home.assign(home.shares().with(share, false)));
        state.workers.wake(home);
    }

    TrackedAttempt start(TrackedTask task, TrackedWorker worker, State how) {
        TrackedAttempt attempt = Objects.requireNonNull(task.first(State.WAITING));
        attempt.start(worker, how, state.now());
        state.tasks.requeue(task);
        if (how == State.HOMED) {
            context.order(new Order.Home(worker.name, attempt.key));
        }
        return attempt;
    }

    void progress(TrackedAttempt attempt, double share) {
        if (attempt.isStarted() && attempt.occupiesWorker()) {
            attempt.advanceTo(share);
            TrackedWorker worker = attempt.worker();
            if (attempt.task.isMap() && share > 0) {
                double position = attempt.progress() * attempt.task.size();
                worker.sampler.advance(
                        attempt.task,
                        position,
                        state.now(),
                        worker.isSuspected() || share >= 1,
                        worker.isTiedToAttempt());
            }
        }
    }

    /** Has the worker assemble one of its maps, and returns false if none has all of its pieces. */
    boolean assembleNext(TrackedWorker home) {
        for (TrackedTask map : home.homes()) {
            if (map.ledger.canAssembleAt(home.name)) {
                TrackedAttempt attempt = Objects.requireNonNull(map.first(State.HOMED));
                List<Piece> tiling = map.ledger.tilingAt(home.name);
                if (state.job.assemblyRunsJobCode(map.key, tiling.size())) {
                    home.useJvm(map.phase.sharesJvm());
                }
                state.workers.moveTo(home, new WorkerState.Assembling(attempt));
                context.order(new Order.Assemble(
                        home.name, attempt.key, tiling.stream().map(Piece::id).toList()));
                logAssembly(attempt, tiling);
                return true;
            }
        }
        return false;
    }

    void logAssembly(TrackedAttempt attempt, List<Piece> parts) {
        long restored = parts.stream()
                .filter(piece -> !attempt.worker().name.equals(piece.holder()))
                .count();
        state.log.add(new PlanEvent.Assembly(state.log.at(), attempt.key.toString(), parts.size(), (int) restored));
    }

    void assemblyFailed(TrackedAttempt attempt, List<Long> unreadable) {
        TrackedTask map = attempt.task;
        state.workers.moveTo(attempt.worker(), new WorkerState.Idle(state.now()));
        if (map.isCuttable()) {
            unreadable.forEach(piece -> pieces.redoAtHome(map, piece));
        } else {
            unreadable.forEach(piece -> pieces.lose(map, piece));
            map.ledger.clear();
            kill(attempt, "its saved output cannot be read");
        }
    }

    void succeed(TrackedAttempt attempt) {
        TrackedTask task = attempt.task;
        if (attempt.state() == State.WHOLE) {
            task.phase.recordWholeRun(state.now() - attempt.since());
        }
        task.removeAttempt(attempt);
        if (attempt.hadWorker() && !task.isDone() && task.isMap()) {
            recordOutput(new TrackedTask.Output(attempt.key, attempt.worker().node.name, false));
        }
        if (attempt.occupiesWorker()) {
            TrackedWorker worker = attempt.worker();
            OptionalLong saveAs =
                    worker.state() instanceof WorkerState.RunningWhole whole ? whole.saveAs() : OptionalLong.empty();
            worker.removeHome(task);
            state.workers.moveTo(worker, new WorkerState.Idle(state.now()));
            if (!task.isDone() && state.isSaving() && saveAs.isPresent()) {
                saveWhole(task, saveAs.getAsLong(), worker);
            }
        }
        complete(task);
        state.workers.wakeIdle(WorkerTable.SCAN_LIMIT);
    }

    void recordOutput(TrackedTask.Output output) {
        TrackedTask map = state.tasks.get(output.attempt().task());
        state.tasks.recordOutput(map, output);
        NodeNotice notice = state.notices.on(output.node());
        if (notice != null) {
            notice.addOutput(map);
        }
    }

    /** Replaces the map's pieces by one that covers all of it, and that the worker is saving. */
    void saveWhole(TrackedTask map, long piece, TrackedWorker worker) {
        dropPieces(map);
        map.ledger.begin(piece, map.ledger.whole(), worker.name);
        map.ledger.finish(piece, map.size(), true);
        worker.beginUpload(new TrackedWorker.LocalPiece(piece, map));
    }

    /** Hadoop says that the attempt failed or was killed. */
    void end(TrackedAttempt attempt) {
        TrackedTask task = attempt.task;
        detach(attempt);
        task.removeAttempt(attempt);
        if (attempt.maybeLateCopy && task.attempts().isEmpty()) {
            // The task is taken for finished again. If its output is really gone, another attempt will say so.
            complete(task);
        }
        findWorker(task);
    }

    void kill(@Nullable TrackedAttempt attempt, String reason) {
        if (attempt != null && attempt.isStarted()) {
            detach(attempt);
            context.order(new Order.Kill(attempt.key, reason));
            findWorker(attempt.task);
        }
    }

    void block(TrackedTask task, boolean blocked) {
        task.countBlock(blocked ? 1 : -1);
        findWorker(task);
        if (task.home() != null) {
            state.workers.wake(task.home());
        }
    }

    void giveUp(TrackedTask task) {
        complete(task);
        task.discardOutput();
        state.workers.wakeIdle(WorkerTable.SCAN_LIMIT);
    }

    /** Drops the task's pieces and kills the attempt. The next is cut at these positions alone. */
    void startAgain(TrackedTask task, @Nullable TrackedAttempt attempt, List<Long> cuts, String reason) {
        task.fixCuts(cuts);
        dropPieces(task);
        kill(attempt, reason);
    }

    /** Gives an unreadable range to the home, which may have the file open. If that fails too, the task restarts. */
    void inputUnavailable(RunningPiece piece, boolean worthRetrying) {
        TrackedTask task = piece.task;
        piece.markSkippedInput();
        if (task.home() == piece.worker && !worthRetrying) {
            startAgain(task, task.first(State.HOMED), List.of(), "its input has changed, so it starts again whole");
            return;
        }
        pieces.abandon(piece);
        pieces.sendHome(piece.share().withPinned(piece.share().pinned() || !worthRetrying));
        if (!worthRetrying) {
            piece.worker
                    .surrender(share -> share.task() == task)
                    .forEach(share -> pieces.sendHome(share.withPinned(true)));
        }
    }

    /** Starts the task again as on stock Hadoop, and counts that against its phase's sharing of JVMs. */
    void isolate(TrackedTask task) {
        if (task.isDone()) {
            return;
        }
        if (!task.needsOwnJvm() && task.phase.sharesJvm() && task.phase.countSharingFailure()) {
            state.log.add(new LifeEvent.Warning(
                    state.log.at(),
                    "from now on each " + (task.isMap() ? "map" : "reduce")
                            + " runs whole, in a JVM of its own, because " + task.key
                            + " failed in a piece or a reused JVM"));
        }
        task.requireOwnJvm();
        startAgain(task, task.first(State.HOMED), List.of(), "the task starts again whole, in a JVM of its own");
        state.tasks.requeue(task);
    }

    /** Drops whatever was made by cutting maps. The output of finished maps stays where it is served. */
    void refuseMapCuts() {
        if (!state.maps.allowsCuts()) {
            return;
        }
        state.maps.refuseCuts();
        for (TrackedTask map : state.tasks.all(MAP)) {
            if (!map.isDone() || map.ledger.pieces().size() > 1) {
                dropPieces(map);
            }
            kill(map.first(State.HOMED), "the map is not divisible, and starts again whole");
            state.tasks.requeue(map);
        }
        state.workers.wakeIdle(Integer.MAX_VALUE);
    }

    /** A worker that was running the attempt stays busy until its fencing, or the attempt's success, is reported. */
    private void detach(TrackedAttempt attempt) {
        if (attempt.state() == State.HOMED) {
            attempt.worker().removeHome(attempt.task);
            state.workers.wake(attempt.worker());
        }
        if (attempt.occupiesWorker()) {
            attempt.worker().markRetiring("its attempt was ended");
        }
        attempt.markKilled();
        state.workers.wakeWorkersOf(attempt.task);
    }

    /** A map that workers are already busy with gets its home among them at once. Any other task joins a queue. */
    private void findWorker(TrackedTask task) {
        state.tasks.requeue(task);
        if (task.isDone() || task.first(State.WAITING) == null) {
            return;
        }
        if (task.isMap() && task.isCuttable() && !task.workers().isEmpty() && !task.isPlaced()) {
            context.placement().homeAmongWorkers(task).ifPresent(home -> homeMap(home, task));
        }
        state.workers.wakeIdle(WorkerTable.SCAN_LIMIT);
    }

    private void complete(TrackedTask task) {
        state.tasks.markDone(task, true);
        dismissWorkers(task);
        // Hadoop kills the other attempts. Until it has, nothing more is ordered for them.
        task.attempts().forEach(this::detach);
        task.ledger.compact();
    }

    private void dropPieces(TrackedTask task) {
        dismissWorkers(task);
        task.ledger.clear();
    }

    private void dismissWorkers(TrackedTask task) {
        state.workers.wakeWorkersOf(task);
        for (TrackedWorker worker : task.workers()) {
            worker.surrender(share -> share.task() == task);
            RunningPiece piece = worker.mapPiece();
            if (piece != null && piece.task == task) {
                pieces.abandon(piece);
            }
            worker.keptPieces(task).forEach(kept -> task.ledger.drop(kept.id()));
        }
        task.forgetWorkers();
    }

    /** A finished map has lost its output, so only its checkpoints are left. */
    private void reopen(TrackedTask task) {
        for (Piece piece : List.copyOf(task.ledger.pieces())) {
            if (piece.state() != Piece.State.SAVED) {
                task.ledger.drop(piece.id());
            }
        }
        if (!(task.isMap() && task.isCuttable()) && task.ledger.pieces().size() > 1) {
            task.ledger.clear();
        }
        state.tasks.markDone(task, false);
    }
}
