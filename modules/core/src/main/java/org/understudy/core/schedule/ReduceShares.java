package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.understudy.core.dlt.DivisibleLoad;
import org.understudy.core.dlt.DivisibleLoad.Division;
import org.understudy.core.dlt.DivisibleLoad.Processor;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.event.PlanEvent.NodeShare;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.Range;
import org.understudy.core.schedule.Shift.State;
import org.understudy.core.straggler.NodeProfile.Standing;

/**
 * Shares out a reduce's remaining key range by Divisible Load Theory. Each helper must fetch the whole partition first,
 * so only a reduce that was set back, or is on a straggler, gets any, and only while they would still gain time.
 */
final class ReduceShares {
    private static final int MOST_HELPERS = 3;

    /** A helper that cannot fetch the partition must not be replaced for ever. */
    private static final int MOST_RECRUITED = 8;

    private static final double SHORTEST_SHARE_SECONDS = 2;
    private static final double SHORTEST_PIECE_SECONDS = 1;
    private static final double LEAST_GAIN = 0.1;
    private static final double LEAST_GAIN_SECONDS = 3;

    private final Board board;
    private List<Attempt> behind = List.of();
    private int containersWanted;

    /** Set while maps wait for room, which a helper must not keep from them. */
    boolean roomIsShort;

    ReduceShares(Board board) {
        this.board = board;
    }

    void review(List<Worker> onShift) {
        behind = onShift.stream()
                .map(worker -> worker.attempt)
                .filter(Objects::nonNull)
                .filter(this::mayHaveHelpers)
                .limit(Workers.HANDFUL)
                .toList();
        containersWanted = 0;
        for (Attempt attempt : behind) {
            List<Processor> crew = processors(attempt.task);
            Processor fresh = newcomer(attempt.task, 1, Needs.LEAD_SECONDS);
            while (gains(attempt.task, crew, fresh)) {
                crew.add(fresh);
                containersWanted++;
            }
        }
    }

    /** How many helpers would gain time even if their containers had yet to start. */
    int containersWanted() {
        return containersWanted;
    }

    boolean allowsHelpers() {
        return board.saving && board.policy.resplit() && !board.underPressure() && !roomIsShort;
    }

    /** The attempt that the spare worker should help, if any. */
    @Nullable
    Attempt neediest(Worker worker) {
        if (behind.isEmpty() || !board.canHelp(worker, TaskKind.REDUCE) || board.freeSlots(TaskKind.REDUCE) <= 0) {
            return null;
        }
        double speed = board.detector.relativeSpeed(worker.node);
        return behind.stream()
                .filter(this::mayHaveHelpers)
                .filter(attempt -> gains(attempt.task, processors(attempt.task), newcomer(attempt.task, speed, 0)))
                .max(Comparator.comparingDouble(attempt -> finish(attempt.task, processors(attempt.task))))
                .orElse(null);
    }

    void observe(Worker worker, Shift shift, long bytes, double seconds) {
        if (seconds >= SHORTEST_PIECE_SECONDS / 2) {
            shift.rate = bytes / seconds;
            shift.task().reduction().rate = shift.rate / board.detector.relativeSpeed(worker.node);
        }
    }

    /** The input that is in no piece and no share. */
    List<Range> unclaimed(Task task) {
        return task.ledger.gapsOutside(shifts(task).stream()
                .map(member -> Objects.requireNonNull(member.shift))
                .filter(shift -> Objects.equals(shift.partition, task.reduction().partition))
                .map(shift -> shift.share)
                .filter(Objects::nonNull)
                .toList());
    }

    /** The range that the worker is to run now, once members with nothing to do have had their part of it. */
    @Nullable
    Range next(Worker worker, Shift shift) {
        if (shift.share == null) {
            shift.share = unclaimed(shift.task()).stream()
                    .filter(gap -> gap.start() >= shift.cursor)
                    .findFirst()
                    .orElse(null);
        }
        if (shift.share != null) {
            shift.share = split(worker, shift, shift.share);
        }
        return shift.share;
    }

    /** Has the longest piece within the hungry worker's reach ended for its tail. False if none is worth sharing. */
    boolean askFor(Worker hungry, Shift shift) {
        Worker longest = shifts(shift.task()).stream()
                .filter(member -> member != hungry && isWorthSharing(member, shift.cursor))
                .max(Comparator.comparingDouble(this::secondsLeft))
                .orElse(null);
        Shift busy = longest == null ? null : longest.shift;
        if (longest != null
                && busy != null
                && busy.state == State.RUNNING
                && board.now() - busy.since >= SHORTEST_PIECE_SECONDS) {
            end(longest, busy);
        }
        return longest != null;
    }

    void end(Worker worker, Shift shift) {
        if (!shift.ending) {
            shift.ending = true;
            board.order(new Order.EndPiece(worker.name, shift.piece));
        }
    }

    private boolean isWorthSharing(Worker member, long cursor) {
        Shift shift = Objects.requireNonNull(member.shift);
        return shift.share != null
                && shift.share.end() - shift.bytesLeft() / 2 >= cursor
                && secondsLeft(member) > 2 * (SHORTEST_SHARE_SECONDS + setupCost());
    }

    /** Members that are still fetching count in the plan, and their part waits at the end of what the worker keeps. */
    private Range split(Worker worker, Shift shift, Range range) {
        List<Worker> takers = new ArrayList<>(List.of(worker));
        shifts(shift.task()).stream()
                .filter(member -> member != worker && !member.suspected && awaitsShare(member, shift))
                .forEach(takers::add);
        if (takers.size() == 1 || shift.task().reduction().rate == 0) {
            return range;
        }
        Division division = DivisibleLoad.divide(
                range.length(), takers.stream().map(this::processor).toList(), SHORTEST_SHARE_SECONDS);
        List<NodeShare> dealt = new ArrayList<>();
        long end = range.end();
        for (int at = 1; at < takers.size(); at++) {
            Worker taker = takers.get(at);
            Shift its = Objects.requireNonNull(taker.shift);
            long cut = Math.max(its.cursor, end - division.shares().get(at));
            if (its.isHungry() && cut > range.start() && cut < end) {
                its.share = new Range(cut, end);
                dealt.add(describe(taker, end - cut));
                board.workers.wake(taker);
                end = cut;
            }
        }
        if (!dealt.isEmpty()) {
            dealt.add(0, describe(worker, end - range.start()));
            Journal journal = board.journal;
            journal.log(new PlanEvent.Plan(
                    journal.at(), range.end() - end, dealt, journal.at(board.now() + division.finish())));
        }
        return new Range(range.start(), end);
    }

    private static boolean awaitsShare(Worker member, Shift giver) {
        Shift shift = Objects.requireNonNull(member.shift);
        return shift.attempt == giver.attempt
                && (shift.state == State.SHUFFLING
                        || (shift.isHungry() && Objects.equals(shift.partition, giver.partition)));
    }

    private boolean mayHaveHelpers(Attempt attempt) {
        Worker home = attempt.worker;
        Reduction reduction = attempt.task.reduction();
        return home != null
                && home.shift != null
                && attempt.isStarted()
                && !attempt.task.done
                && !Shift.isStitching(home)
                && (reduction.setBack || home.node.standing() == Standing.STRAGGLER)
                && reduction.rate > 0
                && !reduction.tooCostly
                && reduction.recruited < MOST_RECRUITED
                && allowsHelpers()
                && board.tasks.unfinished(TaskKind.MAP) == 0
                && board.tasks.waitingReduces.isEmpty();
    }

    private boolean gains(Task task, List<Processor> crew, Processor newcomer) {
        if (crew.size() > MOST_HELPERS) {
            return false;
        }
        List<Processor> larger = new ArrayList<>(crew);
        larger.add(newcomer);
        double without = finish(task, crew);
        return without - finish(task, larger) > Math.max(LEAST_GAIN_SECONDS, LEAST_GAIN * without);
    }

    private double finish(Task task, List<Processor> crew) {
        return DivisibleLoad.divide(task.unread(), crew, SHORTEST_SHARE_SECONDS).finish();
    }

    private List<Processor> processors(Task task) {
        return new ArrayList<>(shifts(task).stream().map(this::processor).toList());
    }

    private Processor processor(Worker member) {
        Shift shift = Objects.requireNonNull(member.shift);
        double fetching = shift.since + shift.task().reduction().shuffleSeconds - board.now();
        double wait = shift.state == State.SHUFFLING ? Math.max(1, fetching) : 0;
        return new Processor(wait + setupCost(), 0, 1 / rate(member));
    }

    private Processor newcomer(Task task, double relativeSpeed, double startSeconds) {
        Reduction reduction = task.reduction();
        return new Processor(
                startSeconds + Forecast.COLD_START_SECONDS + reduction.shuffleSeconds + setupCost(),
                0,
                1 / (reduction.rate * relativeSpeed));
    }

    private double setupCost() {
        return board.setupCost(TaskKind.REDUCE).typical();
    }

    private double secondsLeft(Worker member) {
        return Objects.requireNonNull(member.shift).bytesLeft() / rate(member);
    }

    private double rate(Worker member) {
        Shift shift = Objects.requireNonNull(member.shift);
        return shift.rate > 0 ? shift.rate : shift.task().reduction().rate * board.detector.relativeSpeed(member.node);
    }

    private NodeShare describe(Worker member, long bytes) {
        return new NodeShare(
                member.nodeName(), member.name.toString(), bytes, Math.round(rate(member)), member.attempt == null);
    }

    private static List<Worker> shifts(Task task) {
        return task.crew.stream()
                .filter(member -> member.shift != null && member.shift.task() == task)
                .toList();
    }
}
