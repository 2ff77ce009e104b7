package org.understudy.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;

class SettingsPageTest {
    private static final Path ROOT = Path.of("../..");
    private static final String REGENERATE =
            "mvn test -pl modules/runtime -am -Dtest=SettingsPageTest -Dsurefire.failIfNoSpecifiedTests=false"
                    + " -Dregenerate";

    @Test
    void thePageIsCurrent() throws IOException {
        Path page = ROOT.resolve("docs/settings.md");
        if (Boolean.getBoolean("regenerate")) {
            Files.writeString(page, render());
        }
        assertThat(page).as("run: " + REGENERATE).hasContent(render());
    }

    @Test
    void theSampleSiteFileIsValid() throws IOException {
        Configuration conf = new Configuration(false);
        conf.addResource(ROOT.resolve("conf/understudy-site.xml").toUri().toURL());
        Settings.validate(conf);
        assertThat(conf.get("mapreduce.framework.name")).isEqualTo("understudy");
    }

    private static String render() {
        return """
                # Settings

                <!-- Generated from Settings.java by: %s -->

                These are Hadoop configuration keys: set them with `-D`, in a site file or in the job's code. A bad value
                or an unknown `understudy.*` key stops the submission, with its name. An empty value means the default.

                | Key | Default | Values | Meaning |
                |---|---|---|---|
                """.formatted(REGENERATE)
                + Settings.all().stream().map(SettingsPageTest::row).collect(Collectors.joining());
    }

    private static String row(Setting<?> setting) {
        String byDefault = setting.defaultText().isEmpty() ? "unset" : "`" + setting.defaultText() + "`";
        return "| `%s` | %s | %s | %s |\n"
                .formatted(setting.key(), byDefault, setting.allowedValues(), setting.meaning());
    }
}
