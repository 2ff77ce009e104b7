package org.understudy.reliability.paper;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.understudy.reliability.equations.GeneralInfrastructure;
import org.understudy.reliability.equations.StandbyTask;

/** Section V of Lin, Leu, Lee and Chen: fifteen jobs, each with C from 1 to 5. */
public record Paper(List<Cell> cells) {
    public static final int JOBS = 15;
    public static final int MOST_STANDBYS = 5;
    public static final int SUBMISSIONS = 30;
    public static final double FAILURES_PER_HOUR = 1e-4;

    /** By job, the cells of Table II with C = 1 that the paper's own equations rule out. */
    public static final Map<Integer, Integer> CONTRADICTED = Map.of(12, 27, 13, 19, 14, 12, 15, 2);

    private static final int MAPS = 256;
    private static final int REDUCES = 128;

    /** Jobs are counted from 1. */
    public record Cell(int coldStandbys, int job, PaperSimulation.Figures simulated) {
        public GeneralInfrastructure equations() {
            return infrastructure(coldStandbys, job);
        }
    }

    /** The intervals of one figure hold for all 75 cells together with this confidence, by Bonferroni's rule. */
    public static Paper simulate(int runs, long seed, double confidence) {
        double each = 1 - (1 - confidence) / (JOBS * MOST_STANDBYS);
        List<Cell> cells = new ArrayList<>();
        for (int standbys = 1; standbys <= MOST_STANDBYS; standbys++) {
            for (int job = 1; job <= JOBS; job++) {
                cells.add(new Cell(
                        standbys,
                        job,
                        PaperSimulation.run(infrastructure(standbys, job), runs, seed * JOBS + job, each)));
            }
        }
        return new Paper(List.copyOf(cells));
    }

    /** Table I. */
    public static double taskHours(int job) {
        return Math.scalb(0.125, job - 1);
    }

    public static GeneralInfrastructure infrastructure(int coldStandbys, int job) {
        StandbyTask task = StandbyTask.uniform(taskHours(job), coldStandbys);
        return new GeneralInfrastructure(
                Collections.nCopies(MAPS, task), Collections.nCopies(REDUCES, task), FAILURES_PER_HOUR);
    }

    public Cell cell(int coldStandbys, int job) {
        return cells.get((coldStandbys - 1) * JOBS + job - 1);
    }
}
