package org.understudy.reliability.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.understudy.core.history.NodeHistory;
import org.understudy.core.history.NodeObservation;
import org.understudy.reliability.model.ModelException;

class FaultLogTest {
    private static final FaultLog THREE_IN_TEN_AND_A_HALF_DAYS = new FaultLog(3, 2, 10.5);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "node,time\na,2024-03-05 06:00\nb,2024-03-09 00:00\na,2024-03-15 18:00\n",
                "\uFEFFNode;Time\r\na;05.03.2024 06:00\r\nb;09.03.2024 00:00\r\nA;15.03.2024 18:00\r\n;\r\n",
                "Node faults, by date\n\nhost\tfailed_at\na\t2024-03-05T06:00:00Z\nb\t2024-03-09\na\t2024-03-15T20:00:00.5+02:00",
                "Node faults, by date\nnode,time\na,3/5/2024 6:00 AM\nb,3/9/24\na,3/15/2024 6:00:00 PM\nTotal,3",
                "time,server name\n5/3/2024 6:00,a\n9/3/2024 0:00,b\n15/3/2024 18:00,a",
                "node,date,time\na,5 Mar 2024,06:00\nb,\"March 9th, 2024\",00:00\na,15-Mar-24,18:00",
                "a,Tue Mar  5 06:00:00 UTC 2024\nb,20240309\na,\"Fri, 15 Mar 2024 18:00:00 GMT\"",
                "nodeId,timestamp\na,1709618400\nb,1709942400\na,1710525600",
                "node,outage_hours,timestamp\na,1,2024-03-05 06:00\nb,2,2024-03-09\na,3,2024-03-15 18:00",
                "host,install_date,failed_at\na,2021-01-01,2024-03-05 06:00\nb,2021-01-02,2024-03-09\na,2021-01-01,2024-03-15 18:00",
                "node,date,timestamp\na,2024-03-05 06:00,2024-03-05 06:00\nb,2024-03-09,2024-03-09\na,2024-03-15 18:00,2024-03-15 18:00",
                "node,type,days,event\na,gpu,0.5,down\na,gpu,1,up\nb,gpu,4,down\na,disk,10.5,down",
                "node;day\na;0,5\nb;4\na;10,5",
                "node,time (hours),event\na,10,down\na,12,recovered\nb,100,down\na,240,down\na,252,up",
                "[{\"node_id\": \"a\", \"event_time\": 0.5, \"event_type\": \"fault_start\"},"
                        + " {\"node_id\": \"b\", \"event_time\": 4, \"event_type\": \"fault_start\"},"
                        + " {\"node_id\": \"a\", \"event_time\": 9, \"event_type\": \"fault_start\"},"
                        + " {\"node_id\": \"a\", \"event_time\": 10.5, \"event_type\": \"fault_end\"}]"
            })
    void aLogReadsTheSameHoweverItWasSaved(String text) {
        assertThat(FaultLog.parse(text, Optional.empty())).isEqualTo(THREE_IN_TEN_AND_A_HALF_DAYS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "node,time/a,01-02-2024/b,03-02-2024|line 2: \"01-02-2024\" may have the day or the month first",
                "node,time/a,13-02-2024/b,02-14-2024|some dates have the day first and some the month",
                "node,time/a,2024-02-01/b,2024-02-30|line 3: \"2024-02-30\" is not a date",
                "node,time/a,24-03-20/b,24-03-25|or the year",
                "node,order date,install date/a,2020-01-01,2021-01-01|more than one column may hold the time",
                "node,time,status/a,2024-02-01,failed/a,2024-02-02,recovered|may mark a repair",
                "node,time/a,3.5/b,9|line 2: \"3.5\" has no unit",
                "node;hours/a;1,250/b;2,500|decimal comma or a comma for thousands",
                "node,time/a,2024-02-01/,2024-02-03|line 3 names no node",
                "node,time/a,2024-02-01/b|line 3 has no time",
                "node,time/a,2024-02-01/\"b,2024-02-03|quotation mark is out of place after line 2",
                "node,time/a,2024-02-01|span no time",
                "node,time|lists no failure",
                "[]|lists no failure",
                "[{\"node_id\": 1,|not valid JSON",
                "apples,pears/1,2|no row names a column for the node"
            })
    void aDoubtfulLogIsRefusedWithTheCause(String lines, String cause) {
        assertThatThrownBy(() -> FaultLog.parse(lines.replace('/', '\n'), Optional.empty()))
                .isInstanceOf(ModelException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aGivenPeriodSettlesAnyDoubtAboutTimes() {
        FaultLog log = FaultLog.parse("node,time\na,01/02/2024\nb,03/02/2024", Optional.of(Duration.ofDays(50)));
        assertThat(log.rate(10).perHour()).isEqualTo(2.0 / (10 * 50 * 24));
        assertThatThrownBy(() -> log.rate(1)).hasMessageContaining("names 2 nodes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"node,time\na,24/03/01\nb,24/03/31", "node,time\na,01/03/24\nb,31/03/24"})
    void daysAreNotTakenForYears(String text) {
        assertThat(FaultLog.parse(text, Optional.empty()).days()).isEqualTo(30);
    }

    @Test
    void aPeriodShorterThanTheEntriesSpanIsRefused() {
        assertThatThrownBy(
                        () -> FaultLog.parse("node,time\na,2024-01-01\nb,2024-03-01", Optional.of(Duration.ofDays(30))))
                .hasMessageContaining("span 60.0 days");
    }

    @Test
    void theNodeHistoryGivesFailuresOverHours() {
        NodeHistory history = NodeHistory.EMPTY.with(
                List.of(
                        new NodeObservation("a", Duration.ofHours(30), 4, OptionalDouble.empty()),
                        new NodeObservation("b", Duration.ofHours(70), 1, OptionalDouble.empty())),
                0);
        assertThat(FailureRate.of(history).perHour()).isCloseTo(0.05, within(1e-12));
        assertThat(FailureRate.of(history).source()).endsWith("0.0162 to 0.117");

        NodeHistory labelled = history.with(
                List.of(new NodeObservation("c", Duration.ofHours(2), 1, OptionalDouble.empty(), "spot")), 0);
        assertThat(FailureRate.of(labelled, "spot").perHour()).isEqualTo(0.5);
        assertThatThrownBy(() -> FailureRate.of(labelled, "core")).hasMessageEndingWith("its labels are [spot]");
    }

    @Test
    @EnabledIfSystemProperty(named = "infinitehbd.trace", matches = ".+")
    void theInfiniteHbdTraceGivesItsPublishedRate() throws IOException {
        FaultLog log = FaultLog.read(Path.of(System.getProperty("infinitehbd.trace")), Optional.empty());
        assertThat(log).isEqualTo(new FaultLog(584, 231, 348));
        assertThat(FailureRate.format(log.rate(400).perHour())).isEqualTo("0.000175");
    }
}
