package org.understudy.core.detect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.understudy.core.detect.ProbeResult.ANSWERED;
import static org.understudy.core.detect.ProbeResult.REFUSED;
import static org.understudy.core.detect.ProbeResult.UNANSWERED;

import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.understudy.core.detect.MasterWatch.Verdict;

class MasterWatchTest {
    private static final FailoverTerms TERMS = new FailoverTerms(10, true, 4000, 10_000, 1000, 2000, 3000, false);
    private static final long LOOK = 250;
    private static final long NEVER = -1;

    private MasterWatch watch = new MasterWatch(TERMS);
    private int master = 1;
    private long now;
    private Verdict verdict;

    @BeforeEach
    void hearFromTheMaster() {
        watch.answered(master, at());
    }

    @Test
    void aCrashedNodeIsJudgedOnceYarnHasStoppedOfferingIt() {
        assertThat(silence(REFUSED, REFUSED)).isBetween(2000L, 2500L);
        assertThat(verdict.proven()).isFalse();
    }

    @Test
    void aFrozenNodeIsJudgedAfterTheNodeSilence() {
        assertThat(silence(UNANSWERED, UNANSWERED)).isEqualTo(4000);
    }

    @Test
    void aMasterWhoseNodeAnswersGetsLongerAndTwiceThatAfterEachVerdict() {
        assertThat(silence(UNANSWERED, ANSWERED)).isEqualTo(10_000);
        watch.replaced();
        watch.answered(++master, at());
        assertThat(silence(UNANSWERED, ANSWERED)).isEqualTo(20_000);
    }

    @Test
    void probesThatWereNotSentSayNothingOfTheMasterOrItsNode() {
        ProbeResult none = ProbeResult.NOT_SENT;
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, none, at())))
                .isEqualTo(NEVER);
        assertThat(silence(none, none)).isEqualTo(60_000);
    }

    @Test
    void pausesOfTwoSecondsDoNotAddUp() {
        for (int pause = 0; pause < 10; pause++) {
            assertThat(firstVerdictWithin(2000, () -> still(UNANSWERED, UNANSWERED)))
                    .isEqualTo(NEVER);
            watch.answered(master, at());
        }
    }

    @Test
    void onlyALongRefusalIsProof() {
        assertThat(firstVerdictWithin(60_000, () -> still(REFUSED, REFUSED).filter(Verdict::proven)))
                .isBetween(10_000L, 10_500L);
        watch.answered(master, at());
        assertThat(firstVerdictWithin(60_000, () -> still(UNANSWERED, REFUSED).filter(Verdict::proven)))
                .isEqualTo(NEVER);
    }

    @ParameterizedTest
    @EnumSource(names = {"REFUSED", "UNANSWERED"})
    void aCutOffWatchdogLeavesAMasterWithAPulseAloneAndNeverHasProof(ProbeResult seen) {
        assertThat(firstVerdictWithin(600_000, () -> watch.missed(master, seen, seen, (float) (now / 1000), at())))
                .isEqualTo(NEVER);
        assertThat(watch.isCutOff()).isTrue();

        assertThat(silence(seen, seen)).isBetween(10_000L, 10_500L);
        assertThat(firstVerdictWithin(60_000, () -> still(seen, seen).filter(Verdict::proven)))
                .isEqualTo(NEVER);
    }

    @Test
    void aLastHeartbeatThatArrivesLateIsNoSignOfLife() {
        watch.missed(master, REFUSED, REFUSED, 0.4f, at());
        assertThat(silence(REFUSED, REFUSED)).isBetween(2000L, 2500L);
    }

    @Test
    void aSlowPulseIsWaitedFor() {
        watch = new MasterWatch(new FailoverTerms(10, true, 4000, 10_000, 30_000, 2000, 3000, false));
        assertThat(firstVerdictWithin(
                        600_000, () -> watch.missed(master, REFUSED, REFUSED, (float) (now / 30_000), at())))
                .isEqualTo(NEVER);
    }

    @Test
    void theWatchdogsOwnPauseCountsAgainstNobody() {
        still(UNANSWERED, UNANSWERED);
        now += 600_000;
        assertThat(still(UNANSWERED, UNANSWERED)).isEmpty();
    }

    @Test
    void aSecondMasterIsNotFailedWithinYarnsWindow() {
        watch.answered(++master, at());
        assertThat(silence(REFUSED, REFUSED)).isGreaterThan(TERMS.failureWindowMillis());
    }

    @Test
    void aStartingMasterIsJudgedByItsNodeAlone() {
        master++;
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, ANSWERED, at())))
                .isEqualTo(NEVER);
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, UNANSWERED, at())))
                .isEqualTo(20_000);
        assertThat(verdict.proven()).isFalse();

        master++;
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, REFUSED, at())))
                .isBetween(4000L, 4250L);
        assertThat(verdict.proven()).isFalse();
    }

    @Test
    void aRefusalIsNoProofWhereNodeManagersRecover() {
        watch = new MasterWatch(new FailoverTerms(1, true, 4000, 10_000, 1000, 2000, 0, true));
        watch.unregistered(master, ANSWERED, at());
        assertThat(firstVerdictWithin(
                        600_000, () -> watch.unregistered(master, REFUSED, at()).filter(Verdict::proven)))
                .isEqualTo(NEVER);
    }

    @Test
    void aWatchdogWithOnlyThePulseToGoByWaitsAMinute() {
        watch = new MasterWatch(TERMS);
        firstVerdictWithin(5000, () -> watch.missed(master, UNANSWERED, UNANSWERED, (float) (now / 1000), at()));
        assertThat(silence(UNANSWERED, UNANSWERED)).isBetween(60_000L, 60_500L);
    }

    @Test
    void aCutOffWatchdogLeavesAMasterAloneThatHasYetToFindTheNewResourceManager() {
        firstVerdictWithin(5000, () -> watch.missed(master, REFUSED, REFUSED, (float) (now / 1000), at()));
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, REFUSED, at())))
                .isEqualTo(NEVER);
    }

    @Test
    void aWatchdogThatNeverReachedANodeLeavesAStartingMasterAlone() {
        watch = new MasterWatch(TERMS);
        assertThat(firstVerdictWithin(600_000, () -> watch.unregistered(master, UNANSWERED, at())))
                .isEqualTo(NEVER);
    }

    @Test
    void aMasterThatYarnCannotStartEitherIsJudgedThoughNoNodeWasEverReached() {
        watch = new MasterWatch(TERMS);
        assertThat(firstVerdictWithin(600_000, () -> watch.unlaunched(master, REFUSED, at())))
                .isBetween(4000L, 4250L);
        assertThat(verdict.proven()).isFalse();
    }

    @Test
    void silenceIsNoGroundOnTheLastAttemptOrForTasksThatMayNotRunTwice() {
        assertThat(TERMS.reasonToHold(9)).isEmpty();
        assertThat(TERMS.reasonToHold(10)).isPresent();
        assertThat(new FailoverTerms(10, false, 4000, 10_000, 1000, 2000, 3000, false).reasonToHold(1))
                .isPresent();
    }

    private long silence(ProbeResult port, ProbeResult node) {
        return firstVerdictWithin(600_000, () -> still(port, node));
    }

    private Optional<Verdict> still(ProbeResult port, ProbeResult node) {
        return watch.missed(master, port, node, 0.5f, at());
    }

    private long firstVerdictWithin(long millis, Supplier<Optional<Verdict>> look) {
        for (long passed = LOOK; passed <= millis; passed += LOOK) {
            now += LOOK;
            Optional<Verdict> found = look.get();
            if (found.isPresent()) {
                verdict = found.get();
                return passed;
            }
        }
        return NEVER;
    }

    private Instant at() {
        return Instant.ofEpochMilli(now);
    }
}
