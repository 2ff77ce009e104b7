package org.understudy.runtime.master;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.store.Daemons;
import org.understudy.runtime.store.JobRecords;

/**
 * A master starts on one thread, and most of that time goes on loading classes. This loads two large libraries on
 * another, by using them once, so that they are ready when the start gets to them.
 */
final class HeadStart {
    private static final Logger LOG = LoggerFactory.getLogger(HeadStart.class);

    /** By name, as the master needs nothing of it but the time saved. */
    private static final String WEB_BINDINGS = "org.apache.hadoop.mapreduce.v2.app.webapp.JAXBContextResolver";

    private HeadStart() {}

    static void begin() {
        Daemons.named("head-start").newThread(HeadStart::load).start();
    }

    private static void load() {
        try {
            JobRecords.rehearse();
            Class.forName(WEB_BINDINGS).getConstructor().newInstance();
        } catch (Exception | LinkageError e) {
            LOG.debug("The master starts without a head start", e);
        }
    }
}
