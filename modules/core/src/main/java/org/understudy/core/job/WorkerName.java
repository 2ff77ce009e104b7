package org.understudy.core.job;

/** A worker, by its container's id. A name is never used again, so whatever a fenced name says is stale. */
public record WorkerName(String container) {
    @Override
    public String toString() {
        return container;
    }
}
