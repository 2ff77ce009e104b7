package org.understudy.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.understudy.simulation.model.JobScenario.Code.CUT;
import static org.understudy.simulation.model.JobScenario.Code.OUTSIDE_EFFECTS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.simulation.model.JobScenario;
import org.understudy.simulation.world.SimulatedNode;
import org.understudy.simulation.world.SimulatedWorker;

/** Which failures count against a task, and which end the job. */
class TaskFailureTest {
    @Test
    void aStandbysFailedLaunchIsNotCountedAgainstATask() {
        Simulation run = new Simulation(job().with(job -> job.mostAttempts = 2));
        List<SimulatedWorker> launched = new ArrayList<>();
        run.world.yarn.startMillis = worker -> {
            launched.add(worker);
            return launched.size() == 1 ? 1000 : launched.size() == 2 ? 5000 : 15_000;
        };
        run.world.yarn.failsToStart = worker -> launched.indexOf(worker) < 2;

        assertThat(run.succeed().events(LifeEvent.WorkerEnded.class))
                .filteredOn(ended -> ended.reason().equals("its container failed"))
                .hasSize(2);
        assertThat(run.charged()).hasSize(1);
    }

    @Test
    void aMapThatAUserKillsGoesOnIfItsWorkerIsUsedUpAndOnlyOneMayRun() {
        Simulation run = new Simulation(new JobScenario()
                .withMaps(2, 30, JobScenario.Code.PROVED)
                .withNodes(1)
                .with(job -> {
                    job.map.runningLimit = 1;
                    job.map.tasksPerJvm = 2;
                }));
        run.untilRead(TaskKind.MAP, 0.7).awaitWork(work -> true).attempt.killForUser();

        assertThat(run.succeed().charged()).isEmpty();
    }

    @Test
    void inputLostMoreOftenThanTheLevelsAllowFailsTheJob() {
        Simulation run = new Simulation(job().with(job -> job.levels = Optional.of(1)));

        run.awaitWork(TaskKey.map(0)).worker.kill();
        run.awaitWork(TaskKey.map(0)).worker.kill();

        assertThat(run.fail()).contains("understudy.recovery.levels");
    }

    @Test
    void aMapWithABugFailsInAPieceForFreeAndThenAsOftenAsOnStockHadoop() {
        Simulation run = new Simulation(new JobScenario().withMaps(1, 30, CUT));
        run.world.failsAtStart = work -> true;

        assertThat(run.fail()).contains("Task failed m_000000");
        assertThat(run.master().hadoop.attempts(TaskKey.map(0))).hasSize(5);
        assertThat(run.charged()).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void outputThatANodeLostWhileNoMasterWatchedIsNotCountedAgainstItsMap(boolean onlyItsShuffleHangs) {
        Simulation run = new Simulation(new JobScenario()
                .withMaps(1, 5, OUTSIDE_EFFECTS)
                .withReduces(1, 30, OUTSIDE_EFFECTS)
                .with(job -> job.checkpoints = false));
        run.awaitWork(TaskKey.reduce(0));
        SimulatedNode node = run.runsOf(TaskKey.map(0)).get(0).worker.node;

        run.master().die();
        node.crash(Duration.ofSeconds(2));
        if (onlyItsShuffleHangs) {
            node.hangShuffle(Duration.ofSeconds(12));
        } else {
            node.freeze(Duration.ofSeconds(30));
        }

        assertThat(run.succeed().runsOf(TaskKey.map(0))).hasSize(2);
        assertThat(run.charged()).isEmpty();
    }

    private static JobScenario job() {
        return new JobScenario()
                .withMaps(1, 30, OUTSIDE_EFFECTS)
                .withNodes(3)
                .with(job -> job.backups = Optional.of(1));
    }
}
