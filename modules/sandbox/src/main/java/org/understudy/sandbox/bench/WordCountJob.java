package org.understudy.sandbox.bench;

import static org.understudy.sandbox.result.MarkdownTable.format;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.io.function.IOBiFunction;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.input.CombineTextInputFormat;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.jspecify.annotations.Nullable;
import org.understudy.sandbox.job.JobProgram;
import org.understudy.sandbox.job.PacedJob;
import org.understudy.sandbox.job.ReadLog;
import org.understudy.sandbox.job.UndeclaredJob;
import org.understudy.sandbox.text.Corpus;
import org.understudy.sandbox.text.CountedText;
import org.understudy.sandbox.text.GeneratedText;

/** The word counts that the benchmark runs. Where {@code books} is null, the text is generated. */
public record WordCountJob(
        CountedText text, String description, long pacedBytes, IOBiFunction<Path, ReadLog, JobProgram> programs)
        implements BenchJob {
    private static final int PACED_FILES = 4;
    static final int PACED_FILE_BYTES = 12_000_000;
    private static final int SHORT_FILE_BYTES = 1_000_000;
    private static final int SHORT_MAPS = 60;
    private static final int SHORT_MAP_BYTES = 600_000;
    private static final int MANY_MAPS = 500;
    private static final int TINY_MAP_BYTES = 10_000;
    private static final double REDUCE_SECONDS = 60;
    private static final Duration LONG_RECORD = Duration.ofSeconds(30);
    /** Generated text stands in for as many books, of the same total size, as the published figures use. */
    private static final int GENERATED_BOOKS = 59;

    private static final int GENERATED_BOOK_BYTES = 1_140_000;

    private static BenchJob pacedMaps(CountedText text) {
        return new WordCountJob(
                text,
                text.description(),
                text.bytes(),
                (folder, reads) -> PacedJob.program(folder, reads).with(PacedJob.DIVISIBLE));
    }

    static BenchJob pacedMaps(@Nullable Corpus books, double size, Path folder) throws IOException {
        return pacedMaps(pacedText(books, size, folder));
    }

    /** Several waves of maps. The size scales their number. */
    static BenchJob shortPacedMaps(@Nullable Corpus books, double size, Path folder) throws IOException {
        return pacedMaps(CountedText.inEqualFiles(books, folder, (int) Math.ceil(SHORT_MAPS * size), SHORT_MAP_BYTES));
    }

    /** Hadoop's word count, with next to nothing for each map to do. The size scales the number of maps. */
    static BenchJob manyMaps(@Nullable Corpus books, double size, Path folder) throws IOException {
        CountedText text = CountedText.inEqualFiles(books, folder, (int) Math.ceil(MANY_MAPS * size), TINY_MAP_BYTES);
        JobProgram program = JobProgram.example("wordcount").with(Map.of(MRJobConfig.IO_SORT_MB, "1"));
        return new WordCountJob(text, text.description(), 0, (run, reads) -> program);
    }

    /** A user's own word count, which declares nothing. */
    static BenchJob pacedWords(@Nullable Corpus books, double size, Path folder) throws IOException {
        return pacedWords(pacedText(books, size, folder));
    }

    public static BenchJob pacedWords(CountedText text) throws IOException {
        return new WordCountJob(text, text.description(), text.corpus().lineBytes(), UndeclaredJob.WORDS::paced);
    }

    /** The same job on the same text, in gzip files. */
    static BenchJob pacedGzip(@Nullable Corpus books, double size, Path folder) throws IOException {
        CountedText text = pacedText(books, size, folder);
        return new WordCountJob(
                new CountedText(text.corpus().gzipped(folder), text.bytes(), text.expected(), text.description()),
                "gzip of " + text.description(),
                text.corpus().lineBytes(),
                UndeclaredJob.WORDS::paced);
    }

    static CountedText pacedText(@Nullable Corpus books, double size, Path folder) throws IOException {
        return CountedText.inEqualFiles(books, folder, PACED_FILES, (int) Math.ceil(PACED_FILE_BYTES * size));
    }

    /** Above 1 the size scales the number of files, and below 1 their length. */
    static CountedText unpacedText(@Nullable Corpus books, double size, Path folder) throws IOException {
        int files = (int) Math.ceil(PACED_FILES * Math.max(1, size));
        return CountedText.inEqualFiles(
                books, folder, files, (int) Math.ceil(size * PACED_FILES * PACED_FILE_BYTES / files));
    }

    /** The size scales the reducer's time. */
    static BenchJob pacedReduce(@Nullable Corpus books, double size, Path folder) throws IOException {
        CountedText text = CountedText.inEqualFiles(books, folder, PACED_FILES, SHORT_FILE_BYTES);
        byte[] output = text.expected().output();
        double seconds = REDUCE_SECONDS * size;
        String description = format("%s, reduced in %.1f s", text.description(), seconds);
        return new WordCountJob(text, description, output.length, (run, reads) -> {
            Path expected = Files.write(run.resolve("expected-output.txt"), output);
            return PacedJob.program(run, reads)
                    .with(PacedJob.DIVISIBLE)
                    .with(PacedJob.pacedReduce(expected, output.length / seconds));
        });
    }

    /** The size scales the number of books. Above 1 they are repeated. */
    static WordCountJob wholeBooks(@Nullable Corpus books, double size, Path folder) throws IOException {
        int count =
                (int) Math.ceil((books == null ? GENERATED_BOOKS : books.files().size()) * size);
        List<Path> distinct = (books == null
                        ? GeneratedText.write(folder, Math.min(count, GENERATED_BOOKS), GENERATED_BOOK_BYTES)
                        : books)
                .files();
        return example(
                IntStream.range(0, count)
                        .mapToObj(index -> distinct.get(index % distinct.size()))
                        .toList(),
                books == null);
    }

    /** The same books, counted by a user's own word count, which declares nothing. */
    static BenchJob wordsOfBooks(@Nullable Corpus books, double size, Path folder) throws IOException {
        CountedText text = wholeBooks(books, size, folder).text();
        return new WordCountJob(text, text.description(), 0, (run, reads) -> UndeclaredJob.WORDS.program(run));
    }

    /** The book that is nearest to that many megabytes. */
    static BenchJob oneBook(@Nullable Corpus books, double megabytes, Path folder) throws IOException {
        long bytes = (long) Math.ceil(megabytes * 1e6);
        List<Path> files = (books == null ? GeneratedText.write(folder, 1, bytes) : books).files();
        Path nearest = Collections.min(
                files, Comparator.comparingLong(book -> Math.abs(book.toFile().length() - bytes)));
        return example(List.of(nearest), books == null);
    }

    private static WordCountJob example(List<Path> files, boolean generated) throws IOException {
        CountedText text = CountedText.of(new Corpus(files), generated ? CountedText.GENERATED : "books");
        return new WordCountJob(text, text.description(), 0, (folder, reads) -> JobProgram.example("wordcount"));
    }

    /** Settings that make the line a quarter of the way into the first file a long one. */
    Map<String, String> longRecord() throws IOException {
        byte[] first = Files.readAllBytes(text.corpus().files().get(0));
        long offset = ArrayUtils.lastIndexOf(first, (byte) '\n', first.length / 4) + 1L;
        return PacedJob.longRecord(text.corpus().uploadedName(0), offset, LONG_RECORD);
    }

    /** Settings that combine the files into no more splits than workers: every split but the last reaches the "maximum". */
    static Map<String, String> inOneWave(long inputBytes, int workers) {
        return Map.of(
                MRJobConfig.INPUT_FORMAT_CLASS_ATTR,
                CombineTextInputFormat.class.getName(),
                FileInputFormat.SPLIT_MAXSIZE,
                Long.toString(inputBytes / workers + 1));
    }

    @Override
    public void upload(FileSystem hdfs, String input) throws IOException {
        text.corpus().upload(hdfs, input);
    }

    @Override
    public JobProgram program(Path folder, ReadLog reads) throws IOException {
        return programs.apply(folder, reads);
    }

    @Override
    public boolean isRight(FileSystem hdfs, String output) throws IOException {
        return text.expected().equalsOutputIn(hdfs, output);
    }
}
