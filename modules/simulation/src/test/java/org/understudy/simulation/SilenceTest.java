package org.understudy.simulation;

import static java.time.Duration.ofHours;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.understudy.core.job.TaskKind.MAP;
import static org.understudy.simulation.Simulation.OUTAGE;
import static org.understudy.simulation.model.JobScenario.Code.OUTSIDE_EFFECTS;
import static org.understudy.simulation.model.JobScenario.Code.REPEATABLE;

import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.TaskKey;
import org.understudy.simulation.model.JobScenario;
import org.understudy.simulation.world.SimulatedWork;
import org.understudy.simulation.world.SimulatedWorker;

/** What becomes of tasks whose workers, nodes or masters fall silent. */
class SilenceTest {
    private static final TaskKey A = TaskKey.map(0);
    private static final TaskKey B = TaskKey.map(1);

    @Test
    void aHungWorkerRaisesTheSilenceLimitOfItsOwnTaskAlone() {
        Simulation run = new Simulation(job(2, REPEATABLE).with(job -> job.workerSilence = ofSeconds(4)));

        assertThat(millisUntilVerdict(run, A)).isLessThan(7000);
        assertThat(millisUntilVerdict(run, B)).isLessThan(7000);
        assertThat(millisUntilVerdict(run, A)).isGreaterThan(7000);
        run.succeed();
    }

    @Test
    void aJobGoesOnWhenFourOfSixNodesFreeze() {
        Simulation run = new Simulation(job(5, REPEATABLE)).untilRead(MAP, 0.3);

        run.world.yarn.nodes.subList(0, 4).forEach(node -> node.freeze(ofHours(1)));

        assertThat(run.runFor(ofMinutes(1)).events(FaultEvent.Verdict.class)).hasSize(4);
        assertThat(run.succeed().events(LifeEvent.Warning.class))
                .anyMatch(warning ->
                        warning.text().contains("nodes are silent, but the master still hears the ResourceManager"));
    }

    @Test
    void withSpeculationOffSilenceNeverRunsATaskAgainButProofDoes() {
        Simulation run = new Simulation(job(2, OUTSIDE_EFFECTS).with(job -> job.map.speculative = false));
        SimulatedWork first = run.awaitWork(A);
        first.worker.node.freeze(OUTAGE);
        run.await(FaultEvent.AttemptHeld.class);

        run.awaitWork(B).worker.node.crash(OUTAGE);
        run.until(() -> run.runsOf(B).size() == 2);

        assertThat(first.worker.process.isRunning()).isFalse();
        assertThat(run.succeed().runsOf(A)).containsExactly(first);
    }

    @ParameterizedTest
    @CsvSource({"FREEZE, 30", "FREEZE, 590", "MASTER_NODE_FREEZE, 30", "MASTER_NODE_FREEZE, 590"})
    void withSpeculationOffAPauseBelowHadoopsTimeoutStartsNothingTwice(SimulatedFault fault, int seconds) {
        Simulation run = new Simulation(job(1, OUTSIDE_EFFECTS).with(job -> {
            job.reduces = 0;
            job.map.speculative = false;
        }));

        fault.strike(run.world, run.awaitWork(A).worker, ofSeconds(seconds));

        assertThat(run.succeed().runsOf(A)).hasSize(1);
        assertThat(run.master().hadoop.attempts(A)).hasSize(1);
        assertThat(run.world.yarn.masters).hasSize(1);
    }

    @Test
    void aCopyingTaskWaitsForAFrozenNodeAndResumesAfterACrash() {
        Simulation run = new Simulation(job(2, JobScenario.Code.COPYING).with(job -> {
                    job.reduces = 0;
                    job.map.speculative = false;
                }))
                .untilRead(MAP, 0.5);

        run.awaitWork(A).worker.node.freeze(ofSeconds(60));
        run.await(FaultEvent.AttemptHeld.class);
        run.awaitWork(B).worker.node.crash(OUTAGE);

        assertThat(run.succeed().events(PlanEvent.Resume.class))
                .extracting(PlanEvent.Resume::task)
                .containsExactly(B.toString());
        assertThat(run.master().hadoop.attempts(A)).hasSize(1);
    }

    @Test
    void aReduceOnANodeThatStaysFrozenIsFinishedByItsCopy() {
        Simulation run = new Simulation(new JobScenario()
                .withMaps(1, 5, OUTSIDE_EFFECTS)
                .withReduces(1, 40, OUTSIDE_EFFECTS)
                .withNodes(3));
        SimulatedWork first = run.awaitWork(TaskKey.reduce(0));

        first.worker.node.freeze(ofHours(1));

        assertThat(run.succeed().grants()).singleElement().matches(copy -> copy.attempt != first.attempt);
        assertThat(run.seconds()).isLessThan(120);
    }

    @Test
    void theCopyOfAFrozenReduceDoesNotWaitForMapOutputOnADeadNode() {
        Simulation run = new Simulation(new JobScenario()
                .withMaps(4, 5, OUTSIDE_EFFECTS)
                .withReduces(2, 40, OUTSIDE_EFFECTS)
                .withNodes(4)
                .with(job -> job.checkpoints = false));
        SimulatedWorker frozen = run.awaitWork(TaskKey.reduce(0)).worker;
        SimulatedWorker healthy = run.awaitWork(TaskKey.reduce(1)).worker;

        run.world.yarn.nodes.stream()
                .filter(node -> node != frozen.node && node != healthy.node)
                .findFirst()
                .orElseThrow()
                .crash(ofHours(1));
        frozen.process.freeze(ofMinutes(4));

        assertThat(run.succeed().charged()).isEmpty();
    }

    @Test
    void aCopyingTaskThatAUserKillsOnAFrozenNodeIsNotTakenOverByItsPlannedMove() {
        Simulation run = new Simulation(job(3, JobScenario.Code.COPYING).with(job -> {
            job.reduces = 0;
            job.map.speculative = false;
        }));
        SimulatedWork slow = run.awaitWork(A);
        slow.worker.node.speed = JobScenario.SLOW;
        run.until(() -> run.master().hadoop.attempts(A).size() == 2);
        slow.worker.node.freeze(ofMinutes(4));
        run.runFor(ofSeconds(70));
        long killedAt = run.world.now();

        slow.attempt.killForUser();

        assertThat(run.succeed().openings())
                .filteredOn(work -> work.task().equals(A) && work.worker != slow.worker)
                .isNotEmpty()
                .allMatch(work -> work.startedAt() > killedAt + 10_000);
    }

    @Test
    void aRestartOfANodeManagerCostsNothing() {
        Simulation run = new Simulation(job(2, OUTSIDE_EFFECTS).with(job -> job.restartGrace = ofMinutes(3)));

        run.awaitWork(A).worker.node.restartNodeManager(ofSeconds(40));

        assertThat(run.succeed().events(FaultEvent.Verdict.class)).isEmpty();
        assertThat(run.runsOf(A)).hasSize(1);
    }

    private static JobScenario job(int maps, JobScenario.Code code) {
        return new JobScenario()
                .withMaps(maps, 60, code)
                .withNodes(Math.max(3, maps))
                .with(job -> job.backups = Optional.of(0));
    }

    /** The silence began at the worker's last heartbeat, up to half a second before it froze. */
    private static long millisUntilVerdict(Simulation run, TaskKey task) {
        run.awaitWork(task).worker.process.freeze(OUTAGE);
        long frozenAt = run.world.now();
        return run.await(FaultEvent.WorkerVerdict.class).at() - frozenAt;
    }
}
