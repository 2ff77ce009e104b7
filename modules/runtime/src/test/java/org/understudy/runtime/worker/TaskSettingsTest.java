package org.understudy.runtime.worker;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.util.ResourceCalculatorProcessTree;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a worker changes in a task's configuration to make it cheaper. */
class TaskSettingsTest {
    private final JobConf conf = new JobConf();

    @ParameterizedTest
    @CsvSource({
        "no.limit, 0, 16",
        "no.limit, 5242880, 40",
        "no.limit, 134217728, 100",
        "mapreduce.task.spill.files.count.limit, 0, 100",
        "mapreduce.task.local-fs.write-limit.bytes, 0, 100",
        "mapreduce.job.local-fs.single-disk-limit.bytes, 0, 100"
    })
    void theSortBufferSuitsTheInputUnlessASpillCouldBreakALimit(String limit, long inputBytes, int megabytes) {
        conf.setInt(limit, 1000);

        new SortBufferSize().fit(conf, inputBytes);

        assertThat(conf.getInt(MRJobConfig.IO_SORT_MB, 0)).isEqualTo(megabytes);
    }

    @Test
    void ourProcessTreeIsGoneFromTheConfigurationOnceHadoopHasMadeIt() {
        OwnProcess.install(conf);

        assertThat(ResourceCalculatorProcessTree.getResourceCalculatorProcessTree(
                        "1",
                        conf.getClass(
                                MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE, null, ResourceCalculatorProcessTree.class),
                        conf))
                .isInstanceOf(OwnProcess.class);
        assertThat(conf.get(MRConfig.RESOURCE_CALCULATOR_PROCESS_TREE)).isNull();
    }
}
