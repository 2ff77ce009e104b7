package org.understudy.reliability.invariant;

/** No fault, and no shortage of containers, leaves a job waiting for ever. */
final class EveryJobFinishes implements Invariant {
    @Override
    public String name() {
        return "every job finishes";
    }

    @Override
    public void atEnd(boolean finished) {
        if (!finished) {
            throw new Violation("the job is still running");
        }
    }
}
