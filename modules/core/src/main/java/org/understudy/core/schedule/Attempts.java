package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.piece.Piece;

/** Takes each attempt from its request for a worker to its end. */
final class Attempts {
    private static final double LOCAL_ADVANTAGE = 1.1;

    private final Board board;
    private final Pieces pieces;

    Attempts(Board board, Pieces pieces) {
        this.board = board;
        this.pieces = pieces;
    }

    void waiting(AttemptKey key) {
        Task task = board.tasks.get(key.task());
        if (task.attempt(key) != null) {
            return;
        }
        Attempt attempt = new Attempt(key, task, board.now());
        if (task.done) {
            attempt.maybeLateCopy = task.copying == Task.Copying.ORDERED;
            reopen(task);
        }
        if (task.copying == Task.Copying.ORDERED) {
            task.copying = Task.Copying.WANTED;
        }
        task.attempts.add(attempt);
        settle(task);
    }

    void ended(AttemptKey key) {
        Task task = board.tasks.get(key.task());
        Attempt attempt = task.attempt(key);
        if (attempt == null) {
            return;
        }
        detach(attempt);
        task.attempts.remove(attempt);
        if (attempt.maybeLateCopy && task.attempts.isEmpty()) {
            // If the output is really gone, another attempt will say so.
            complete(task);
        }
        settle(task);
    }

    void succeeded(AttemptKey key) {
        Task task = board.tasks.get(key.task());
        Attempt attempt = task.attempt(key);
        if (attempt == null) {
            return;
        }
        task.attempts.remove(attempt);
        Worker worker = attempt.worker;
        if (worker != null && !task.done && task.isMap()) {
            board.notices.served(task, new Task.Output(key, worker.node.name(), false));
        }
        if (worker != null && worker.attempt == attempt) {
            worker.finishedATask = true;
            worker.homes.remove(task);
            board.workers.free(worker, board.now());
            if (!task.done && board.saving && attempt.saveAs.isPresent()) {
                recordWhole(task, attempt.saveAs.getAsLong(), worker);
            }
        }
        complete(task);
        board.workers.wakeIdle(Workers.HANDFUL);
    }

    void doubted(AttemptKey key, List<Long> cuts) {
        Task task = board.tasks.get(key.task());
        startAgain(
                task,
                task.attempt(key),
                cuts,
                "the map runs once more, to see whether it gives the same records each time");
    }

    /** A helper's range goes to the home, which may have the file open. If the home has not, the task starts again. */
    void inputUnavailable(Worker worker, Signal.InputUnavailable signal) {
        Run run = worker.run;
        if (run == null || run.piece != signal.piece() || run.abandoned) {
            return;
        }
        run.skippedInput = true;
        Task task = run.share.task();
        if (task.home() == worker && !signal.worthRetrying()) {
            startAgain(
                    task,
                    task.first(Attempt.State.HOMED),
                    List.of(),
                    "its input has changed, so it starts again whole");
            return;
        }
        pieces.abandon(worker, run);
        boolean pinned = run.share.pinned() || !signal.worthRetrying();
        pieces.sendHome(new Share(task, run.share.range(), run.share.recovery(), pinned));
        if (!signal.worthRetrying()) {
            worker.surrender(share -> share.task() == task)
                    .forEach(share -> pieces.sendHome(new Share(task, share.range(), share.recovery(), true)));
        }
    }

    /** Drops the task's pieces and kills the attempt. The next is cut at these positions alone. */
    private void startAgain(Task task, @Nullable Attempt attempt, List<Long> cuts, String reason) {
        task.fixedCuts = List.copyOf(cuts);
        if (cuts.isEmpty()) {
            board.uncut.add(task);
        }
        dismissCrew(task);
        task.ledger.clear();
        if (attempt != null) {
            kill(attempt, reason);
        }
    }

    /** The task starts again as on stock Hadoop, and the phase learns from it. */
    void isolate(TaskKey key) {
        Task task = board.tasks.get(key);
        if (task.done) {
            return;
        }
        if (!task.needsOwnJvm
                && board.isDivisible(key.kind())
                && board.sharing.countFailure(key.kind(), board.tasks.finished(key.kind()))) {
            board.journal.log(new LifeEvent.Warning(
                    board.journal.at(),
                    "from now on each " + (task.isMap() ? "map" : "reduce")
                            + " runs whole, in a JVM of its own, because " + key
                            + " failed in a piece or a reused JVM"));
        }
        task.needsOwnJvm = true;
        startAgain(
                task, task.first(Attempt.State.HOMED), List.of(), "the task starts again whole, in a JVM of its own");
        board.tasks.refile(task);
    }

    void givenUp(TaskKey key) {
        Task task = board.tasks.get(key);
        complete(task);
        task.output = null;
        task.ledger.clear();
        board.workers.wakeIdle(Workers.HANDFUL);
    }

    void kill(Attempt attempt, String reason) {
        if (attempt.isStarted()) {
            detach(attempt);
            board.order(new Order.Kill(attempt.key, reason));
            settle(attempt.task);
        }
    }

    void killHomedAt(Worker worker, String reason) {
        for (Task task : List.copyOf(worker.homes)) {
            kill(Objects.requireNonNull(task.first(Attempt.State.HOMED)), reason);
        }
    }

    void runWhole(Worker worker, Task task) {
        Attempt attempt = start(task, worker, Attempt.State.WHOLE);
        if (task.isMap() && board.saving && board.job.reduces() > 0) {
            attempt.saveAs = OptionalLong.of(board.newPiece());
        }
        attempt.onProvenNode = worker.node.isProfiled() && !board.seemsSlow(worker);
        worker.jvm = board.isDivisible(task.key.kind()) && !task.needsOwnJvm ? Worker.Jvm.SHARED : Worker.Jvm.SPENT;
        worker.attempt = attempt;
        board.workers.occupy(worker);
        OptionalLong cuttableBytes =
                task.isMap() && board.isCuttable(task) ? OptionalLong.of(task.size()) : OptionalLong.empty();
        board.order(new Order.RunWhole(worker.name, attempt.key, attempt.saveAs, cuttableBytes));
    }

    /** The home takes all of the input that is in no piece and no share. */
    void home(Worker home, Task task) {
        Attempt attempt = start(task, home, Attempt.State.HOMED);
        home.homes.add(task);
        board.order(new Order.Home(home.name, attempt.key));
        for (Worker member : List.copyOf(task.crew)) {
            if (member != home) {
                for (long piece : List.copyOf(member.kept.keySet())) {
                    if (member.kept.remove(piece, task)) {
                        pieces.lose(task, piece, true).forEach(pieces::sendHome);
                    }
                }
                if (!board.saving) {
                    member.surrender(share -> share.task() == task);
                }
            }
        }
        board.wakeCrew(task);
        task.unclaimed().forEach(share -> home.take(share, false));
        board.workers.wake(home);
    }

    boolean assembleNext(Worker home) {
        for (Task task : home.homes) {
            if (task.ledger.canAssembleAt(home.name)) {
                assemble(home, task);
                return true;
            }
        }
        return false;
    }

    void unreadable(Worker home, AttemptKey key, List<Long> unreadable) {
        Attempt attempt = home.attempt;
        if (attempt == null || !home.assembling || !attempt.key.equals(key) || !attempt.isStarted()) {
            return;
        }
        Task task = attempt.task;
        board.workers.free(home, board.now());
        List<Share> again = new ArrayList<>();
        for (long piece : unreadable) {
            home.kept.remove(piece);
            again.addAll(pieces.lose(task, piece, true));
        }
        if (board.isCuttable(task)) {
            again.forEach(pieces::sendHome);
        } else {
            task.ledger.clear();
            kill(attempt, "its saved output cannot be read");
        }
    }

    /** Whatever was made by cutting is void, but for the output of finished maps, which stays where it is served. */
    void divisionRefused() {
        if (!board.mapsDivisible) {
            return;
        }
        board.mapsDivisible = false;
        for (Task task : board.tasks.maps) {
            if (!task.done || task.ledger.pieces().size() > 1) {
                dismissCrew(task);
                task.ledger.clear();
            }
            Attempt homed = task.first(Attempt.State.HOMED);
            if (homed != null) {
                kill(homed, "the map is not divisible, and starts again whole");
            }
            board.tasks.refile(task);
        }
        board.workers.wakeIdle(Integer.MAX_VALUE);
    }

    private void assemble(Worker home, Task task) {
        Attempt attempt = Objects.requireNonNull(task.first(Attempt.State.HOMED));
        List<Piece> tiling = task.ledger.tilingAt(home.name);
        if (tiling.size() > 1 || board.job.reduces() == 0) {
            home.jvm = Worker.Jvm.SHARED;
        }
        home.attempt = attempt;
        home.assembling = true;
        board.workers.occupy(home);
        board.order(new Order.Assemble(
                home.name, attempt.key, tiling.stream().map(Piece::id).toList()));
        logAssembly(home, attempt, tiling);
    }

    void logAssembly(Worker home, Attempt attempt, List<Piece> parts) {
        int restored = (int) parts.stream()
                .filter(piece -> !home.name.equals(piece.holder()))
                .count();
        board.journal.log(new PlanEvent.Assembly(board.journal.at(), attempt.key.toString(), parts.size(), restored));
    }

    Attempt start(Task task, Worker worker, Attempt.State state) {
        Attempt attempt = Objects.requireNonNull(task.first(Attempt.State.WAITING));
        attempt.state = state;
        attempt.worker = worker;
        attempt.since = board.now();
        board.tasks.refile(task);
        return attempt;
    }

    /** A worker that was running the attempt stays busy until its fencing, or the attempt's success, is reported. */
    private void detach(Attempt attempt) {
        Worker worker = attempt.worker;
        if (worker != null && attempt.state == Attempt.State.HOMED) {
            worker.homes.remove(attempt.task);
            board.workers.wake(worker);
        }
        if (worker != null && worker.attempt == attempt && worker.retiring == null) {
            worker.retiring = "its attempt was ended";
        }
        attempt.state = Attempt.State.KILLED;
        board.wakeCrew(attempt.task);
    }

    /** A task that workers are already busy with is homed among them at once; any other joins a queue. */
    private void settle(Task task) {
        board.tasks.refile(task);
        if (task.done || task.first(Attempt.State.WAITING) == null) {
            return;
        }
        if (!task.placed && board.isCuttable(task)) {
            task.crew.stream()
                    .filter(member -> board.canTakeShares(member) && member.worksOn(task))
                    .max(Comparator.comparingDouble(member -> meritAsHome(member, task)))
                    .ifPresent(home -> home(home, task));
        }
        board.workers.wakeIdle(Workers.HANDFUL);
    }

    /** Above all, pieces that exist on one disk only should not be read again. */
    private double meritAsHome(Worker worker, Task task) {
        if (worker.kept.containsValue(task)) {
            return Double.MAX_VALUE;
        }
        return board.speed(worker) * (task.isLocalTo(worker) ? LOCAL_ADVANTAGE : 1) / (1 + 0.2 * worker.homes.size());
    }

    void recordWhole(Task task, long piece, Worker worker) {
        dismissCrew(task);
        task.ledger.clear();
        task.ledger.begin(piece, task.ledger.whole(), worker.name);
        task.ledger.finish(piece, task.size(), true);
        worker.saving.put(piece, task);
    }

    private void complete(Task task) {
        board.tasks.setDone(task, true);
        dismissCrew(task);
        // Hadoop kills the others. Until it has, nothing more is ordered for them.
        task.attempts.forEach(this::detach);
        task.attempts.trimToSize();
        task.ledger.compact();
    }

    private void dismissCrew(Task task) {
        board.wakeCrew(task);
        for (Worker member : task.crew) {
            member.surrender(share -> share.task() == task);
            Run run = member.run;
            if (run != null && run.share.task() == task) {
                pieces.abandon(member, run);
            }
            for (long piece : List.copyOf(member.kept.keySet())) {
                if (member.kept.remove(piece, task)) {
                    task.ledger.drop(piece);
                }
            }
        }
        task.crew.clear();
        task.crew.trimToSize();
    }

    private void reopen(Task task) {
        for (Piece piece : List.copyOf(task.ledger.pieces())) {
            if (piece.state() != Piece.State.SAVED) {
                task.ledger.drop(piece.id());
            }
        }
        if (!board.isCuttable(task) && task.ledger.pieces().size() > 1) {
            task.ledger.clear();
        }
        task.everPlaced = true;
        board.tasks.setDone(task, false);
    }
}
