package org.understudy.cli.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.math3.stat.descriptive.SummaryStatistics;
import org.understudy.core.energy.Accounting;
import org.understudy.core.energy.Energy;
import org.understudy.core.energy.JobEnergy;
import org.understudy.core.energy.Use;
import org.understudy.reliability.statistics.Estimate;

/** The figures of one job or of many, in the order of their submission. */
public record Report(List<Row> rows, Accounting accounting) {
    static final double CONFIDENCE = 0.95;

    record Row(ReportedJob job, JobEnergy energy, Optional<Duration> deadline) {
        JobSummary summary() {
            return job.summary();
        }

        /** Empty for a job with no deadline, or no end. */
        Optional<Boolean> onTime() {
            return deadline.filter(due -> summary().ended())
                    .map(due -> summary().succeeded() && job.timeline().millis() <= due.toMillis());
        }
    }

    record Share(long count, long of, Estimate estimate) {}

    /** {@code others} only take their part of the machines that they shared. */
    public static Report of(
            List<ReportedJob> jobs, List<ReportedJob> others, Accounting accounting, Optional<Duration> deadline) {
        List<JobEnergy> energies = accounting.ofAll(Stream.concat(jobs.stream(), others.stream())
                .map(ReportedJob::timeline)
                .toList());
        List<Row> rows = new ArrayList<>();
        for (int i = 0; i < jobs.size(); i++) {
            ReportedJob job = jobs.get(i);
            rows.add(new Row(job, energies.get(i), deadline.or(job.summary()::deadline)));
        }
        rows.sort(Comparator.comparingLong(row -> row.job.timeline().from()));
        return new Report(List.copyOf(rows), accounting);
    }

    /** The jobs' own, if they agree: figures on different profiles cannot be added. */
    public static Accounting accountingOf(List<ReportedJob> jobs) {
        List<Accounting> chosen =
                jobs.stream().map(ReportedJob::chosen).distinct().toList();
        return chosen.size() == 1 ? chosen.get(0) : Accounting.PAPER;
    }

    Row only() {
        return rows.get(0);
    }

    /** The only job's energy with its machines to itself, if other jobs took a part. */
    Optional<Energy> energyAlone() {
        return Optional.of(accounting.of(only().job.timeline()).total())
                .filter(alone -> Math.abs(alone.joules() - only().energy.total().joules()) > 1);
    }

    /** The job completion reliability (JCR), of the jobs that have ended. */
    Optional<Share> finished() {
        return share(row -> row.summary().ended(), row -> row.summary().succeeded());
    }

    Optional<Share> onTime() {
        return share(row -> row.onTime().isPresent(), row -> row.onTime().orElse(false));
    }

    JobEnergy energy() {
        Map<Use, Energy> split = new EnumMap<>(Use.class);
        rows.forEach(row -> row.energy.split().forEach((use, part) -> split.merge(use, part, Energy::plus)));
        return new JobEnergy(split, rows.stream().anyMatch(row -> row.energy.assumedLoad()));
    }

    /** Of the jobs that have ended, failed ones too; empty for fewer than two. */
    Optional<Estimate> meanJoules() {
        SummaryStatistics joules = new SummaryStatistics();
        rows.stream()
                .filter(row -> row.summary().ended())
                .forEach(row -> joules.addValue(row.energy.total().joules()));
        if (joules.getN() < 2) {
            return Optional.empty();
        }
        Estimate mean = Estimate.mean(joules, CONFIDENCE);
        return Optional.of(new Estimate(mean.value(), Math.max(0, mean.low()), mean.high()));
    }

    long count(Predicate<Row> which) {
        return rows.stream().filter(which).count();
    }

    private Optional<Share> share(Predicate<Row> counted, Predicate<Row> good) {
        long of = count(counted);
        long count = count(counted.and(good));
        return of == 0
                ? Optional.empty()
                : Optional.of(new Share(count, of, Estimate.wilson((double) count, of, CONFIDENCE)));
    }
}
