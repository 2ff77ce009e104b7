package org.understudy.runtime.master;

import java.io.IOException;
import java.util.List;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.runtime.input.FileVersions;
import org.understudy.runtime.input.StagedSplit;

/** Names the files whose versions a whole map must note, so that {@link Reruns} can tell if its input has changed. */
final class SplitFiles {
    private static final Logger LOG = LoggerFactory.getLogger(SplitFiles.class);

    private final boolean needed;
    private final List<List<String>> byMap;

    SplitFiles(JobFacts facts) {
        this.needed = facts.comparesMapRuns();
        this.byMap = needed ? read(facts) : List.of();
    }

    /** Gives null for a task whose runs are not compared, and no files for a split that does not name them. */
    @Nullable
    List<String> of(TaskKey task) {
        if (!needed || task.kind() != TaskKind.MAP) {
            return null;
        }
        return byMap.isEmpty() ? List.of() : byMap.get(task.index());
    }

    private static List<List<String>> read(JobFacts facts) {
        try {
            return StagedSplit.readAll(TypeConverter.fromYarn(facts.job().getID()), facts.conf()).stream()
                    .map(split -> split.files().map(FileVersions::filesOf).orElse(List.of()))
                    .toList();
        } catch (IOException e) {
            LOG.warn("The files of the job's splits are not known", e);
            return List.of();
        }
    }
}
