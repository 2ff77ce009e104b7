package org.understudy.sandbox.command;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class BenchCommandTest {
    @Test
    void pairsThatWaitForTimeoutsNeedTheFlag() {
        assertThat(pairs("crash")).containsExactly("crash:tuned", "crash:understudy");
        assertThat(pairs("crash", "--wait-for-timeouts"))
                .containsExactly("crash:stock", "crash:tuned", "crash:tez", "crash:understudy");
        assertThat(pairs("drain", "pause")).contains("drain:stock", "pause:tez");
    }

    @Test
    void anEngineThatIsNamedRuns() {
        assertThat(pairs("freeze:stock,tez")).containsExactly("freeze:stock", "freeze:tez");
        assertThat(pairs("master", "clean:tez", "--engines", "stock")).containsExactly("master:stock", "clean:tez");
    }

    @Test
    void noScenarioMeansTheHeadlineSet() {
        assertThat(pairs())
                .hasSize(16)
                .contains("books:tez", "master:understudy")
                .doesNotContain("crash:stock");
        assertThat(pairs("--engines", "understudy")).hasSize(6).allMatch(pair -> pair.endsWith(":understudy"));
    }

    @Test
    void aProfiledRunHasARowOfItsOwn() {
        assertThat(pairs("crash:understudy", "--profile", "--fault-at", "50"))
                .containsExactly("crash:understudy at 50% profiled");
    }

    private static List<String> pairs(String... arguments) {
        return CommandLine.populateCommand(new BenchCommand(), arguments).cases().stream()
                .map(each -> each.row(1).toString())
                .toList();
    }
}
