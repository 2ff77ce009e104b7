package org.understudy.sandbox.bench;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.understudy.sandbox.fault.Injection;

/**
 * One line of the results file.
 *
 * @param input a description of the input, the same for all runs whose counters must agree
 * @param sharedCluster whether other jobs had run on its cluster
 * @param inputRead as a multiple of the input's size; null if the job was not paced
 * @param verdicts null if the engine keeps no job record
 * @param problems why the run does not count as a success; empty if it does
 */
record RunResult(
        Row row,
        String folder,
        String input,
        boolean sharedCluster,
        double seconds,
        @Nullable Double inputRead,
        List<Injection> faults,
        @Nullable Integer verdicts,
        List<Double> secondsToVerdict,
        boolean outputEqual,
        Map<String, Long> recordCounters,
        List<String> problems) {

    record Row(String scenario, String engine, String variant) {
        @Override
        public String toString() {
            return (scenario + ":" + engine + " " + variant).strip();
        }
    }
}
