package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.List;
import org.understudy.core.job.TaskKind;

/** The workers at one moment, by what they do or could do. Spare ones include those that are still starting. */
final class Census {
    final List<Worker> spare = new ArrayList<>();
    int mapping;
    /** Of those that are mapping, the ones that run a map's second attempt. */
    int copying;

    int leaving;
    int spareForMaps;
    int spareForReduces;
    int spareForEither;
    int spareButSlow;

    Census(Board board) {
        for (Worker worker : board.workers.all()) {
            if (worker.isLeaving() && !worker.runsWhole()) {
                leaving++;
            } else if (worker.isSpare()) {
                countSpare(board, worker);
            } else if (!worker.runsReduce()) {
                mapping++;
                Attempt attempt = worker.attempt;
                copying += attempt != null && attempt.task.attempts.indexOf(attempt) > 0 ? 1 : 0;
            }
        }
    }

    private void countSpare(Board board, Worker worker) {
        if (worker.suspected) {
            return;
        }
        boolean maps = board.canRun(worker, TaskKind.MAP);
        boolean reduces = board.canRun(worker, TaskKind.REDUCE);
        spare.add(worker);
        spareForEither += maps && reduces ? 1 : 0;
        spareForMaps += maps && !reduces ? 1 : 0;
        spareForReduces += reduces && !maps ? 1 : 0;
        spareButSlow += maps && board.seemsSlow(worker) ? 1 : 0;
    }
}
