package org.understudy.runtime.settings;

import org.apache.hadoop.conf.Configuration;

/** Tells a default of MapReduce, which we may better, from a value that someone has chosen. */
public final class HadoopDefaults {
    private HadoopDefaults() {}

    /** Also in a container, where {@code job.xml} keeps each value's first source. */
    public static boolean holdFor(Configuration conf, String name) {
        String[] sources = conf.getPropertySources(name);
        return sources != null && sources[0].equals("mapred-default.xml");
    }
}
