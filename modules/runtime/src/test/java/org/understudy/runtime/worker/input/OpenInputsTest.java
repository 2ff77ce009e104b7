package org.understudy.runtime.worker.input;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.understudy.core.ledger.Range;

class OpenInputsTest {
    /** The file changes under the reader, whose buffer has all of it. So only a new reader sees the change. */
    @ParameterizedTest
    @CsvSource({"false, 6:three", "true, 6:\\0hree"})
    void aReaderIsKeptOnlyForATaskWithTheSameClassLoader(boolean newLoader, String expected) throws Exception {
        try (SampleSplit split = new SampleSplit("TextInputFormat", true, 4096);
                URLClassLoader other = new URLClassLoader(new URL[0], split.job.getClassLoader())) {
            split.add("text", "a\nbcd\nthree\n".getBytes(UTF_8));
            OpenInputs worker = new OpenInputs();
            read(split, worker, new Range(0, 4));
            split.overwrite(6, 7);
            if (newLoader) {
                split.job.setClassLoader(other);
            }

            assertThat(read(split, worker, new Range(4, split.length())))
                    .containsExactly(expected.replace("\\0", "\0"));
        }
    }

    private static List<String> read(SampleSplit split, OpenInputs worker, Range range) throws Exception {
        return split.piece(
                new MapPieceTracker(range, PieceClock.endless()), worker.sourceFor(0, Map.of(), report -> {}));
    }
}
