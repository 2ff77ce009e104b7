package org.understudy.core.job;

/** One of Hadoop's own tasks, written as the end of its Hadoop id: {@code m_000003}. */
public record TaskKey(TaskKind kind, int index) {
    public static TaskKey map(int index) {
        return new TaskKey(TaskKind.MAP, index);
    }

    public static TaskKey reduce(int index) {
        return new TaskKey(TaskKind.REDUCE, index);
    }

    @Override
    public String toString() {
        String digits = Integer.toString(index);
        return (kind == TaskKind.MAP ? "m_" : "r_") + "0".repeat(Math.max(0, 6 - digits.length())) + digits;
    }
}
