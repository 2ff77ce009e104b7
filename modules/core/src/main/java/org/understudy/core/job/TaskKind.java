package org.understudy.core.job;

public enum TaskKind {
    MAP,
    REDUCE
}
