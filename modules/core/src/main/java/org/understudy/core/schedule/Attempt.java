package org.understudy.core.schedule;

import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;

/** One of Hadoop's attempts, from its request for a worker until Hadoop says that it is over. */
final class Attempt {
    /** WAITING becomes WHOLE or HOMED, and either may become KILLED. A success can still overtake a kill. */
    enum State {
        WAITING,
        WHOLE,
        HOMED,
        KILLED
    }

    /** Hadoop counts the shuffle as the first third of a reduce. */
    private static final double SHUFFLE_SHARE = 0.334;

    final AttemptKey key;
    final Task task;
    State state = State.WAITING;

    @Nullable
    Worker worker;

    /** When it began to wait, or to run. */
    double since;

    double progress;
    /** Its progress when its node was first found slow. */
    double slowFrom = Double.NaN;

    /** For a copy: when it came to the input on which the original was slow, or 0. */
    double reachedSlowInputAt;
    /** Its node had shown a normal speed on other input when it started. */
    boolean onProvenNode;

    OptionalLong saveAs = OptionalLong.empty();
    /** It came after its task's success while a copy was on order, so it may be that copy. */
    boolean maybeLateCopy;

    /** It is left running on a silent worker, and its task waits for another as if it had been lost. */
    boolean presumedLost;

    Attempt(AttemptKey key, Task task, double now) {
        this.key = key;
        this.task = task;
        this.since = now;
    }

    boolean isStarted() {
        return state == State.WHOLE || state == State.HOMED;
    }

    /** For a reduce: it waits for no map. */
    boolean isPastItsShuffle() {
        return progress > SHUFFLE_SHARE;
    }
}
