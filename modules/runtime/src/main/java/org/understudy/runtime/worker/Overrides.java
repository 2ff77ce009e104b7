package org.understudy.runtime.worker;

import org.apache.hadoop.conf.Configuration;

/**
 * A worker's changes to a task's settings, which last only until Hadoop has read them. A job that the task submits
 * inherits its configuration, and has no jar of ours.
 */
final class Overrides {
    /** With a setting's name, this holds the job's own value, or nothing if it had none. */
    private static final String OWN = "understudy.overridden.";

    private Overrides() {}

    static void set(Configuration conf, String name, String value) {
        String own = conf.getRaw(name);
        conf.setIfUnset(OWN + name, own == null ? "" : own);
        conf.set(name, value);
    }

    /** Leaves alone a setting that is not overridden. */
    static void undo(Configuration conf, String name) {
        String own = conf.getRaw(OWN + name);
        if (own == null) {
            return;
        }
        conf.unset(OWN + name);
        if (own.isEmpty()) {
            conf.unset(name);
        } else {
            conf.set(name, own);
        }
    }
}
