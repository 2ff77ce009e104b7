package org.understudy.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    private final Configuration conf = new Configuration(false);

    @Test
    void everyDefaultIsAValueOfItsType() {
        assertThat(Settings.all())
                .allSatisfy(setting -> assertThat(setting.get(conf)).isNotNull());
        assertThat(Settings.NODE_SILENCE.get(conf)).isEqualTo(Duration.ofSeconds(4));
        assertThat(Settings.MAP_DIVISIBLE.get(conf)).isEqualTo(Declaration.AUTO);
        assertThat(Settings.BACKUPS.get(conf)).isEmpty();
    }

    @Test
    void readsTypedValues() {
        conf.set("understudy.detection.node-silence", " 2500ms ");
        conf.set("understudy.deadline", "90m");
        conf.set("understudy.backups", "0");
        conf.set("understudy.map.divisible", "TRUE");
        conf.set("understudy.checkpoint.enabled", "");

        assertThatCode(() -> Settings.validate(conf)).doesNotThrowAnyException();
        assertThat(Settings.NODE_SILENCE.get(conf)).isEqualTo(Duration.ofMillis(2500));
        assertThat(Settings.DEADLINE.get(conf)).contains(Duration.ofMinutes(90));
        assertThat(Settings.BACKUPS.get(conf)).contains(0);
        assertThat(Settings.MAP_DIVISIBLE.get(conf)).isEqualTo(Declaration.TRUE);
        assertThat(Settings.CHECKPOINTS.get(conf)).isTrue();
    }

    @ParameterizedTest
    @CsvSource({
        "understudy.detection.node-silence, 4",
        "understudy.detection.node-silence, 1999ms",
        "understudy.detection.worker-silence, -10s",
        "understudy.deadline, 99999999999999999999d",
        "understudy.checkpoint.interval, 0s",
        "understudy.backups, -1",
        "understudy.recovery.levels, 1.5",
        "understudy.checkpoint.enabled, yes",
        "understudy.map.divisible, maybe",
        "understudy.straggler.threshold, NaN",
        "understudy.straggler.threshold, 0.0",
        "understudy.straggler.threshold, 1"
    })
    void namesABadValue(String key, String value) {
        conf.set(key, value);
        assertThatThrownBy(() -> Settings.validate(conf))
                .isInstanceOf(BadSettingException.class)
                .hasMessageStartingWith(key + " is \"" + value + "\", but must be ");
    }

    @ParameterizedTest
    @CsvSource({
        "understudy.map.divisable, understudy.map.divisible",
        "understudy.backup, understudy.backups",
        "Understudy.mode, understudy.mode",
        "UNDERSTUDY.ENABLED, understudy.enabled",
        "understudy.bakups, understudy.backups",
        "understudy.dedline, understudy.deadline",
        "understudy.node-silence, understudy.detection.node-silence",
        "understudy.checkpoints.enabled, understudy.checkpoint.enabled"
    })
    void namesAnUnknownKeyWithTheNearest(String unknown, String nearest) {
        conf.set(unknown, "1");
        assertThatThrownBy(() -> Settings.validate(conf))
                .hasMessage(unknown + " is not a setting (the nearest is " + nearest + ")");
    }

    @ParameterizedTest
    @CsvSource({
        "understudy.mode, observe, '\r\n\t OBSERVE\u00a0'",
        "understudy.deadline, 90m, '\u200b90\u202fM'",
        "understudy.deadline, 90m, '90\n  m'",
        "understudy.energy.power, '60W,150W', '60\u00a0W,\n 150\u00a0W'",
        "understudy.excluded.users, 'ada,bob', '\u200b\"ada\",\n \u201cbob\u201d'",
        "understudy.zk.address, 'zk1,[::1]:2181/a/b', 'zk1,\u00a0\n [::1]:2181/a/b\u00a0'",
        "understudy.records.uri, s3a://bucket/Records, '\n S3A://bucket/Records\u00a0'"
    })
    void aValueAsItIsTypedOrPastedIsTheCleanOne(String key, String clean, String typed) {
        Setting<?> setting = Settings.all().stream()
                .filter(declared -> declared.key().equals(key))
                .findFirst()
                .orElseThrow();
        conf.set(key, clean);
        String expected = setting.get(conf).toString();
        conf.set(key, typed);
        assertThat(setting.get(conf)).hasToString(expected);
    }

    @Test
    void aFolderKeepsItsCaseAndItsOwnSpaces() {
        conf.set("understudy.records.uri", "/Job  records\u30002");
        assertThat(Settings.RECORDS_URI.get(conf).orElseThrow()).hasToString("/Job  records\u30002");
    }

    @Test
    void aBadValueOfTwoLinesIsNamedInOne() {
        conf.set("understudy.mode", "protect\n  observe");
        assertThatThrownBy(() -> Settings.validate(conf))
                .hasMessage("understudy.mode is \"protect observe\", but must be protect or observe");
    }

    @Test
    void namesEveryProblemAtOnce() {
        conf.set("understudy.backups", "many");
        conf.set("understudy.deadlines", "1h");
        assertThatThrownBy(() -> Settings.validate(conf))
                .hasMessageContainingAll("understudy.backups is", "understudy.deadlines is");
    }
}
