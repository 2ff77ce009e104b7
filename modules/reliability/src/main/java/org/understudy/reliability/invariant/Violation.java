package org.understudy.reliability.invariant;

/** An invariant does not hold. */
public final class Violation extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Violation(String message) {
        super(message);
    }

    static void unless(boolean holds, String problem, Object evidence) {
        if (!holds) {
            throw new Violation(problem + ": " + evidence);
        }
    }

    /** The same, with all that is needed to replay it. */
    public Violation in(Invariant invariant, long seed, long millis) {
        Violation located = new Violation(
                "\"" + invariant.name() + "\" is broken with seed " + seed + " at " + millis + " ms: " + getMessage());
        located.initCause(this);
        return located;
    }
}
