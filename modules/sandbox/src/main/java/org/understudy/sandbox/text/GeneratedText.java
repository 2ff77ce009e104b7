package org.understudy.sandbox.text;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/** Made-up words whose frequencies follow Zipf's law, as a language's do. Every run gives the same text. */
public final class GeneratedText {
    private static final long SEED = 1;
    private static final int VOCABULARY_SIZE = 100_000;
    private static final int WORDS_PER_LINE = 11;

    private GeneratedText() {}

    /** Each file ends with the line that reaches its size. */
    public static Corpus write(Path folder, int files, long bytesPerFile) throws IOException {
        Random random = new Random(SEED);
        List<String> vocabulary =
                Stream.generate(() -> word(random)).limit(VOCABULARY_SIZE).toList();
        Files.createDirectories(folder);
        for (int file = 1; file <= files; file++) {
            try (Writer out = Files.newBufferedWriter(folder.resolve("generated-" + file + ".txt"))) {
                for (long written = 0; written < bytesPerFile; ) {
                    String line = line(vocabulary, random);
                    out.write(line);
                    written += line.length();
                }
            }
        }
        return Corpus.at(folder);
    }

    private static String line(List<String> vocabulary, Random random) {
        StringBuilder line = new StringBuilder();
        for (int word = 1; word <= WORDS_PER_LINE; word++) {
            int rank = (int) Math.pow(VOCABULARY_SIZE, random.nextDouble());
            line.append(vocabulary.get(rank - 1)).append(word < WORDS_PER_LINE ? ' ' : '\n');
        }
        return line.toString();
    }

    private static String word(Random random) {
        int[] letters = random.ints(2 + random.nextInt(7), 'a', 'z' + 1).toArray();
        return new String(letters, 0, letters.length);
    }
}
