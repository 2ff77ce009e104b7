package org.understudy.runtime.meter;

/** This JVM's heap. */
public final class Heap {
    private Heap() {}

    /** In bytes. Garbage counts as taken, which errs on the safe side. */
    public static long free() {
        Runtime jvm = Runtime.getRuntime();
        return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
    }
}
