package org.understudy.runtime.master;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.understudy.core.job.TaskKey;
import org.understudy.runtime.protocol.MapDigest;
import org.understudy.runtime.protocol.OutputDigest;

class RerunsTest {
    private static final long INPUT = 7;
    private static final MapDigest UNCUT = run(INPUT, 1, 1, false);
    private static final MapDigest CUT = run(INPUT, 2, 2, true);
    private static final MapDigest HELD_BACK = new MapDigest(INPUT, new OutputDigest(2, 2, 9, true, true), true);
    private static final Reruns.Ruling DOUBT = new Reruns.Ruling.RunUncut();

    @Test
    void anUncutRunThatAReduceUsedIsNotForgottenForACutOne() {
        assertThat(Reruns.baseline(UNCUT, CUT, DOUBT)).isEqualTo(UNCUT);
        assertThat(Reruns.baseline(UNCUT, run(INPUT, 1, 1, true), Reruns.ACCEPT))
                .isEqualTo(UNCUT);
    }

    @Test
    void aCutRunGivesWayToTheNextAndAnyRunToOneThatTheReducesStartAgainFor() {
        assertThat(Reruns.baseline(CUT, UNCUT, DOUBT)).isEqualTo(UNCUT);
        assertThat(Reruns.baseline(UNCUT, CUT, Reruns.ACCEPT)).isEqualTo(CUT);
    }

    @Test
    void aCutRunThatAReduceUsedIsNotForgottenForAnotherCutOne() {
        assertThat(Reruns.baseline(CUT, run(8, 3, 3, true), DOUBT)).isEqualTo(CUT);
    }

    @Test
    void valuesMayDifferOnlyOnInputThatIsProvedTheSame() {
        assertThat(UNCUT.agreesWith(run(INPUT, 5, 1, true))).isTrue();
        assertThat(UNCUT.agreesWith(run(8, 5, 1, false))).isFalse();
        assertThat(run(MapDigest.UNKNOWN_INPUT, 1, 1, false).agreesWith(run(MapDigest.UNKNOWN_INPUT, 5, 1, false)))
                .isFalse();
    }

    @Test
    void anotherVersionOfTheInputPassesOnlyIfItsRecordsAreProvedTheSame() {
        MapDigest undigested = new MapDigest(INPUT, OutputDigest.NONE, false);
        assertThat(UNCUT.agreesWith(run(8, 1, 1, false))).isTrue();
        assertThat(undigested.agreesWith(undigested)).isTrue();
        assertThat(undigested.agreesWith(new MapDigest(8, OutputDigest.NONE, false)))
                .isFalse();
    }

    @Test
    void onlyOutputThatWasHeldBackOnTheSameInputIsPutDownToTheCuts() {
        TaskKey map = TaskKey.map(0);
        assertThat(Reruns.onConflict(map, HELD_BACK, UNCUT)).isEqualTo(DOUBT);
        assertThat(Reruns.onConflict(map, UNCUT, HELD_BACK)).isEqualTo(DOUBT);
        assertThat(Reruns.onConflict(map, HELD_BACK, run(8, 1, 1, false))).isInstanceOf(Reruns.Ruling.FailJob.class);
        assertThat(Reruns.onConflict(map, CUT, UNCUT)).isInstanceOf(Reruns.Ruling.FailJob.class);
    }

    private static MapDigest run(long input, long records, long routing, boolean cut) {
        return new MapDigest(input, new OutputDigest(records, routing, 9, true, false), cut);
    }
}
