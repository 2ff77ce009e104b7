package org.understudy.runtime.worker.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.MultipleOutputs;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.understudy.core.job.Fact;
import org.understudy.core.job.FactEvidence;
import org.understudy.core.job.PhasePlan;
import org.understudy.core.ledger.Partition;
import org.understudy.core.ledger.Range;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.runtime.hadoop.Umbilicals;
import org.understudy.runtime.input.PieceSource;
import org.understudy.runtime.plan.PlannedJobs;
import org.understudy.runtime.protocol.Writables;
import org.understudy.runtime.store.checkpoint.PieceFiles;
import org.understudy.runtime.worker.input.PieceClock;
import org.understudy.runtime.worker.input.SortedRecords;
import org.understudy.runtime.worker.open.OpenPiece;
import org.understudy.runtime.worker.task.LocalTasks.Output;

/** A reduce with named outputs has run the first half of its input as a piece, and is to stitch that to the rest. */
class StitchRunTest extends OnLocalTasks {
    private static final long PIECE = 7;

    private final PhasePlan plan = PlannedJobs.everythingProved()
            .with(FactEvidence.require(false, "the code uses MultipleOutputs"), Fact.ONE_OUTPUT);
    private final TaskUmbilicalProtocol umbilical = Umbilicals.withoutMaster(status -> {}, () -> {});

    private WorkerContext worker;
    private Command.Stitch stitch;

    /** Writes each word to the job's output, to a named output, and to a file for its length. */
    public static class ThreeOutputs extends Reducer<Text, IntWritable, Text, IntWritable> {
        private MultipleOutputs<Text, IntWritable> outputs;

        @Override
        protected void setup(Context context) {
            outputs = new MultipleOutputs<>(context);
        }

        @Override
        protected void reduce(Text word, Iterable<IntWritable> counts, Context context)
                throws IOException, InterruptedException {
            context.write(word, new IntWritable(1));
            outputs.write("words", word, new IntWritable(2));
            outputs.write(word, new IntWritable(3), "length" + word.getLength());
        }

        @Override
        protected void cleanup(Context context) throws IOException, InterruptedException {
            outputs.close();
        }
    }

    @BeforeEach
    void runWholeAndThenOnePiece() throws Exception {
        describeJob();
        writeInput(200, 0);
        Output input = tasks.sortMap(map(), true);
        writeTo("whole");
        worker = newWorker(plan);
        StockTask uncut = worker.environment().prepare(reduce().task());
        LocalTasks.feed(uncut, partition(input));
        AtomicReference<TaskStatus> status = new AtomicReference<>();
        uncut.run(Umbilicals.withoutMaster(status::set, () -> {}));

        writeTo("cut");
        long bytes = LocalTasks.sizeOf(partition(input), job);
        SortedRecords records = new SortedRecords(partition(input), job);
        worker.partition().hold(new HeldPartition.Fetched(records, new Partition(bytes, 0), status::get));
        StockTask stock = worker.environment().prepare(reduce().task());
        stock.setUpPiece(worker.pieces(), PIECE);
        HeldTask.Open open = stock.open(plan, records, bytes, umbilical, worker.pieces(), () -> {});
        worker.openTask().hold(open);
        OpenPiece.Result half = open.task()
                .run(
                        new OpenPiece(
                                new Range(0, bytes / 2),
                                PieceClock.endless(),
                                PieceSource.empty(),
                                open.outputs().kept(PIECE, worker.sortBuffer()),
                                reading -> {},
                                reason -> {}),
                        false);
        worker.pieces().add(PIECE, half.files());
        Command.Part part = new Command.Part(PIECE, null, Writables.pack(half.counters()));
        Task task = reduce().task();
        FieldUtils.writeField(task, "user", "owner", true);
        stitch = new Command.Stitch(Writables.pack(task), false, List.of(part), half.end(), 0);
    }

    @Test
    void theOpenTaskWritesTheRestIntoTheFilesOfThePiece() throws Exception {
        assertThat(new StitchRun(stitch, worker).run()).isEmpty();

        assertThat(filesIn("cut"))
                .containsOnlyKeys("part-r-00000", "words-r-00000", "length5-r-00000", "length6-r-00000")
                .isEqualTo(filesIn("whole"));
    }

    @Test
    void aNewReducerWouldOpenThoseFilesAgainSoThePieceIsGivenUp() throws Exception {
        worker.openTask().close();

        assertThat(new StitchRun(stitch, worker).run())
                .contains(new WorkerReport.Unreadable(
                        List.of(PIECE), "the reducer would open their named outputs again"));

        assertThat(folder.resolve("cut")).doesNotExist();
    }

    @Test
    void aPieceFromAnotherReleaseOfJavaIsRefusedBeforeAnyOutputIsOpened() throws Exception {
        PieceFiles piece = worker.pieces().take(PIECE);
        byte[] capture = Files.readAllBytes(piece.data());
        // The release's name follows the two bytes of its length.
        capture[2]++;
        Files.write(piece.data(), capture);
        worker.pieces().add(PIECE, piece);

        assertThat(new StitchRun(stitch, worker).run())
                .contains(new WorkerReport.NotDivisible("run on different releases of Java"));

        assertThat(folder.resolve("cut")).doesNotExist();
    }

    private void describeJob() throws IOException {
        job.setUseNewMapper(true);
        job.setUseNewReducer(true);
        job.set(MRJobConfig.MAP_CLASS_ATTR, TokenCounterMapper.class.getName());
        job.set(MRJobConfig.REDUCE_CLASS_ATTR, ThreeOutputs.class.getName());
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        Job named = Job.getInstance(job);
        MultipleOutputs.addNamedOutput(named, "words", TextOutputFormat.class, Text.class, IntWritable.class);
        named.getConfiguration().getValByRegex("multipleoutputs").forEach(job::set);
    }
}
