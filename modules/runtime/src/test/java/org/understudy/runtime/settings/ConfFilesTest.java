package org.understudy.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.understudy.core.energy.PowerProfile;
import org.understudy.core.energy.PowerProfile.Curve;

/** The files of settings in {@code conf/}. */
class ConfFilesTest {
    private static final Path CONF = Path.of("../../conf");
    private static final String FRAMEWORK = "mapreduce.framework.name";

    @Test
    void theFileForOneJobTurnsItOn() throws IOException {
        assertThat(load("understudy-site.xml").get(FRAMEWORK)).isEqualTo("understudy");
    }

    @Test
    void theFileForAWholeClusterLeavesOtherClientsOnStockHadoop() throws IOException {
        assertThat(load("whole-cluster.xml").get(FRAMEWORK)).isEqualTo("yarn");
    }

    @Test
    void eachPowerProfileIsListedWithItsOwnPoints() throws IOException {
        Map<String, Curve> listed = Pattern.compile("(?m)^ +(\\S+) +(\\d\\S+W)$")
                .matcher(Files.readString(CONF.resolve("power-profiles.xml")))
                .results()
                .collect(Collectors.toMap(row -> row.group(1), row ->
                        (Curve) PowerProfile.parse(row.group(2)).orElseThrow()));

        assertThat(listed).hasSameSizeAs(PowerProfile.SERVERS);
        assertThat(PowerProfile.SERVERS)
                .allSatisfy(
                        server -> assertThat(listed.get(server.name()).points()).isEqualTo(server.points()));
        assertThat(Settings.POWER.get(load("power-profiles.xml")).name()).isEqualTo("r740");
    }

    /** Fails on a bad value or an unknown key. */
    static Configuration load(String name) throws IOException {
        Configuration conf = new Configuration(false);
        conf.addResource(CONF.resolve(name).toUri().toURL());
        Settings.validate(conf);
        return conf;
    }
}
