package org.understudy.runtime.client;

import java.io.IOException;
import java.net.InetSocketAddress;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.protocol.ClientProtocol;
import org.apache.hadoop.mapreduce.protocol.ClientProtocolProvider;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Answers {@code mapreduce.framework.name=understudy}. Hadoop loads it for every job of a client that has our jar, so
 * it is Java 8 bytecode, and loads no other class of ours until it is asked for on a JVM that can run them.
 */
public final class UnderstudyProvider extends ClientProtocolProvider {
    public static final String FRAMEWORK_NAME = "understudy";

    private static final double JAVA_17_CLASS_VERSION = 61;

    @Override
    public @Nullable ClientProtocol create(Configuration conf) {
        if (!FRAMEWORK_NAME.equals(conf.get(MRConfig.FRAMEWORK_NAME))) {
            return null;
        }
        if (Double.parseDouble(System.getProperty("java.class.version")) < JAVA_17_CLASS_VERSION) {
            LoggerFactory.getLogger(UnderstudyProvider.class)
                    .info(
                            "Understudy: this job runs on stock Hadoop's master, unprotected, because the client runs"
                                    + " on Java {}. Use Java 17 or later.",
                            System.getProperty("java.version"));
            return new YARNRunner(conf);
        }
        return new UnderstudyRunner(conf);
    }

    @Override
    public @Nullable ClientProtocol create(InetSocketAddress address, Configuration conf) {
        return create(conf);
    }

    @Override
    public void close(ClientProtocol client) throws IOException {
        ((YARNRunner) client).close();
    }
}
