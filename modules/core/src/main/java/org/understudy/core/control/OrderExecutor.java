package org.understudy.core.control;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.attempt.AttemptLifecycle;
import org.understudy.core.control.checkpoint.InputVersions;
import org.understudy.core.control.checkpoint.PieceResults;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.state.Assignment;
import org.understudy.core.control.state.ControlContext;
import org.understudy.core.control.state.ManagedWorker;
import org.understudy.core.control.state.StartedAttempt;
import org.understudy.core.control.state.TaskOutput;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.protocol.Command;
import org.understudy.core.schedule.Order;
import org.understudy.core.schedule.Signal;

/** Carries out the scheduler's orders, as commands to workers and events for Hadoop's attempts. */
final class OrderExecutor implements Order.Handler {
    private final ControlContext context;
    private final AttemptPort hadoop;
    private final AttemptLifecycle lifecycle;
    private final PieceResults results;
    private final InputVersions inputVersions;
    private int shuffles;

    /** Whether any reduce lacks input, worked out at most once for the orders of one signal. */
    private @Nullable Boolean mapOutputIsNeeded;

    OrderExecutor(
            ControlContext context, AttemptLifecycle lifecycle, PieceResults results, InputVersions inputVersions) {
        this.context = context;
        this.hadoop = context.hadoop();
        this.lifecycle = lifecycle;
        this.results = results;
        this.inputVersions = inputVersions;
    }

    void execute(List<Order> orders) {
        mapOutputIsNeeded = null;
        for (Order order : orders) {
            if (context.signals().isActive()) {
                order.passTo(this);
            }
        }
    }

    @Override
    public void on(Order.RunWhole order) {
        start(order.worker(), order.attempt(), true).ifPresent(attempt -> {
            attempt.saveAs(order.saveAs());
            List<String> inputFiles =
                    isMap(attempt) && context.settings().comparesMapRuns() ? hadoop.inputFiles(attempt.task()) : null;
            Command command = new Command.RunWhole(
                    attempt.hadoopTask(),
                    isMap(attempt),
                    orNull(order.saveAs()),
                    isDigested(attempt),
                    inputFiles,
                    orNull(order.cuttableBytes()));
            assign(attempt.worker(), Assignment.Kind.WHOLE, attempt, List.of(), command);
        });
    }

    @Override
    public void on(Order.Home order) {
        start(order.worker(), order.attempt(), false);
    }

    @Override
    public void on(Order.RunPiece order) {
        withStarted(order.worker(), order.attempt(), (worker, attempt) -> {
            Command.Part follows = order.follows().isPresent()
                    ? results.parts(attempt.task(), List.of(order.follows().getAsLong()))
                            .get(0)
                    : null;
            Command command = new Command.RunPiece(
                    attempt.hadoopTask(),
                    isMap(attempt),
                    order.piece(),
                    order.range().start(),
                    order.range().end(),
                    order.limit(),
                    order.save(),
                    attempt.worker().equals(worker),
                    isDigested(attempt),
                    inputVersions.known(attempt.task()),
                    follows);
            attempt.beginPiece(
                    order.piece(),
                    order.follows(),
                    order.save()
                            || !context.settings()
                                    .job()
                                    .phase(attempt.task().kind())
                                    .resumable());
            assign(worker, Assignment.Kind.PIECE, attempt, List.of(order.piece()), command);
        });
    }

    @Override
    public void on(Order.ExtendPiece order) {
        send(order.worker(), new Command.ExtendPiece(order.piece(), order.end()));
    }

    @Override
    public void on(Order.EndPiece order) {
        send(order.worker(), new Command.EndPiece(order.piece()));
    }

    @Override
    public void on(Order.Assemble order) {
        assemble(order.worker(), order.attempt(), order.pieces(), OptionalLong.empty());
    }

    @Override
    public void on(Order.Shuffle order) {
        withStarted(order.worker(), order.attempt(), (worker, attempt) -> {
            shuffles++;
            Command command = new Command.Shuffle(
                    attempt.hadoopTask(), -shuffles, attempt.worker().equals(worker));
            assign(worker, Assignment.Kind.SHUFFLE, attempt, List.of(), command);
        });
    }

    @Override
    public void on(Order.Stitch order) {
        assemble(order.worker(), order.attempt(), order.pieces(), order.restFrom());
    }

    @Override
    public void on(Order.Kill order) {
        lifecycle.kill(order.attempt(), order.reason());
    }

    @Override
    public void on(Order.OfferAgain order) {
        send(order.worker(), new Command.OfferAgain(order.piece()));
    }

    @Override
    public void on(Order.FetchOutput order) {
        AttemptKey map = order.attempt();
        TaskOutput served = context.attempts().output(map.task());
        TaskOutput output = served != null ? served : context.attempts().takeSilentOutput(map.task());
        if (output == null || !output.attempt().equals(map)) {
            context.signal(new Signal.PieceNotSaved(order.worker(), order.piece()));
            return;
        }
        lifecycle.recordAsPiece(map, order.piece());
        String address = output.node().host() + ":" + output.shufflePort();
        send(order.worker(), new Command.FetchOutput(order.piece(), address, hadoop.hadoopId(map)));
    }

    @Override
    public void on(Order.MoveOutput order) {
        if (mapOutputIsNeeded == null) {
            mapOutputIsNeeded = context.attempts().mapOutputIsNeeded(worker -> false);
        }
        if (mapOutputIsNeeded && hadoop.state(order.attempt()) == AttemptState.SUCCEEDED) {
            hadoop.kill(order.attempt(), "Understudy: its node is being removed, so its output is restored on another");
        }
    }

    @Override
    public void on(Order.Copy order) {
        hadoop.copy(order.task());
    }

    @Override
    public void on(Order.Release order) {
        inService(order.worker()).ifPresent(worker -> context.workers().release(worker, order.reason()));
    }

    /** Spares work that must not run twice. The end of a notice is no proof of death, as it may have been extended. */
    @Override
    public void on(Order.Evict order) {
        inService(order.worker()).ifPresent(worker -> {
            StartedAttempt attempt = context.attempts().servedBy(worker);
            Assignment work = worker.assignment();
            boolean expendable = attempt == null
                    ? work == null || context.attempts().reasonToHold(work).isEmpty()
                    : !attempt.holdsCommitPermission()
                            && context.settings().mayRunTwice(attempt.task().kind());
            if (expendable) {
                context.workers().lose(worker, "its node's notice is ending", false);
            }
        });
    }

    @Override
    public void on(Order.FailJob order) {
        lifecycle.failJob(order.reason());
    }

    private Optional<StartedAttempt> start(WorkerName name, AttemptKey key, boolean whole) {
        ManagedWorker worker = context.workers().inService(name);
        if (worker == null || hadoop.state(key) != AttemptState.WAITING) {
            // The attempt or the worker ended while the order was being made, and the scheduler has yet to hear of it.
            lifecycle.reconcile(key);
            if (worker != null && whole) {
                context.workers().lose(worker, key + " ended before it started", false);
            }
            return Optional.empty();
        }
        StartedAttempt attempt =
                context.attempts().start(key, worker, hadoop.start(key, name, worker.shufflePort()), whole);
        context.log(new LifeEvent.AttemptStarted(
                context.millis(), key.toString(), name.toString(), worker.node().toString()));
        return Optional.of(attempt);
    }

    private void assemble(WorkerName home, AttemptKey key, List<Long> pieces, OptionalLong restFrom) {
        withStarted(home, key, (worker, attempt) -> {
            List<Command.Part> parts = results.parts(key.task(), pieces);
            if (context.settings().commitsOutput(key.task().kind())) {
                if (pieces.isEmpty() && restFrom.isPresent()) {
                    attempt.markWritesDirectly();
                }
                Command command = new Command.Stitch(
                        attempt.hadoopTask(), isMap(attempt), parts, orNull(restFrom), hadoop.progress(key));
                assign(worker, Assignment.Kind.STITCH, attempt, pieces, command);
            } else {
                assign(
                        worker,
                        Assignment.Kind.ASSEMBLY,
                        attempt,
                        pieces,
                        new Command.Assemble(attempt.hadoopTask(), parts));
            }
        });
    }

    /** If the attempt has ended, the worker is given up, because the scheduler takes it to be busy with this work. */
    private void withStarted(WorkerName name, AttemptKey key, BiConsumer<ManagedWorker, StartedAttempt> action) {
        inService(name).ifPresent(worker -> {
            StartedAttempt attempt = context.attempts().started(key);
            if (attempt == null) {
                context.workers().lose(worker, key + " ended before this work started", false);
            } else {
                action.accept(worker, attempt);
            }
        });
    }

    private void assign(
            ManagedWorker worker, Assignment.Kind kind, StartedAttempt attempt, List<Long> pieces, Command command) {
        boolean forShuffle = !context.settings().commitsOutput(attempt.task().kind());
        boolean runsJobCode = kind != Assignment.Kind.ASSEMBLY
                || context.settings().job().assemblyRunsJobCode(attempt.task(), pieces.size());
        worker.assign(kind, attempt.key(), pieces, command, runsJobCode, forShuffle, context.now());
    }

    private void send(WorkerName name, Command command) {
        inService(name).ifPresent(worker -> worker.send(command));
    }

    private Optional<ManagedWorker> inService(WorkerName name) {
        return Optional.ofNullable(context.workers().inService(name));
    }

    private boolean isDigested(StartedAttempt attempt) {
        return isMap(attempt)
                && context.settings().comparesMapRuns()
                && context.settings().guarantees().digestsMapOutput();
    }

    private static boolean isMap(StartedAttempt attempt) {
        return attempt.task().kind() == TaskKind.MAP;
    }

    private static @Nullable Long orNull(OptionalLong value) {
        return value.isPresent() ? value.getAsLong() : null;
    }
}
