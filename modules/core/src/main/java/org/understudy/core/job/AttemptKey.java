package org.understudy.core.job;

/** One of Hadoop's own attempts, written as the end of its Hadoop id: {@code m_000003_1}. */
public record AttemptKey(TaskKey task, int number) {
    @Override
    public String toString() {
        return task + "_" + number;
    }
}
