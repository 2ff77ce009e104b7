package org.understudy.reliability.simulation;

/**
 * Something that goes wrong in a simulated job.
 *
 * @param atShare the share of the input that has been read when it is due
 * @param afterSeconds how much later than that it strikes
 */
public record Fault(Kind kind, Victim victim, double atShare, double afterSeconds) {
    public enum Kind {
        /** The node's processes die, and its ports refuse connections. It is back after two minutes. */
        CRASH,
        /** The node falls silent for two minutes. */
        FREEZE,
        /** The node falls silent for two seconds, which deserves no verdict. */
        PAUSE,
        /** The node falls silent for just long enough to be judged, and its workers then go on as if unaware. */
        STALL,
        /** The node drops to a fifth of its speed for half a minute. */
        SLOWDOWN,
        WORKER_EXIT,
        /** Hadoop ends an attempt, as on {@code mapred job -kill-task}. */
        ATTEMPT_KILLED,
        /** YARN asks for a container, and takes it 15 s later. */
        RECALL,
        /** The node gets 15 s of notice, and then crashes. */
        DRAIN,
        /** The node gets 15 s of notice, which is withdrawn after 5 s. */
        DRAIN_WITHDRAWN,
        /** From now on output is too large to be worth saving. */
        OVER_BUDGET,
        /** Other applications wait for a minute and a half. */
        PRESSURE,
        /** Every save fails from now on. */
        STORE_BROKEN,
        /** The master stops all saving. */
        STORE_FULL,
        CHECKPOINTS_DELETED,
        DIVISION_REFUSED,
        /** From now on the job's mapper takes 8 s to set up. */
        COSTLY_SETUP,
        /** The piece that a worker is running fails. */
        PIECE_FAILS,
        /** The node falls silent for two minutes, and from now on every copy of a task on a silent node fails. */
        FREEZE_AND_COPIES_FAIL
    }

    public enum Victim {
        ANY,
        /** A worker that is mapping on one of the fastest nodes. */
        FAST_MAPPER,
        /** A worker that reads the remainder of a lost one. */
        RECOVERING
    }

    public static Fault at(double share, Kind kind) {
        return new Fault(kind, Victim.FAST_MAPPER, share, 0);
    }
}
