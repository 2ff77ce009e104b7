package org.understudy.core.event;

/** What the scheduler decided, and what became of each piece. Ranges are bytes from the start of the task's input. */
public sealed interface PlanEvent extends JobEvent {
    record PieceStarted(long at, long piece, String task, String worker, String node, long start, long end)
            implements PlanEvent {}

    record PieceFinished(long at, long piece, String task, String node, long start, long end) implements PlanEvent {}

    /** {@code bytes} of input, as far as the master knows, were read for nothing. */
    record PieceLost(long at, long piece, String task, long bytes) implements PlanEvent {}

    record Checkpoint(long at, long piece, String task, long bytes, long tookMillis) implements PlanEvent {}

    /** The attempt's home starts to merge {@code pieces} pieces, {@code restored} of them from checkpoints. */
    record Assembly(long at, String attempt, int pieces, int restored) implements PlanEvent {}
}
