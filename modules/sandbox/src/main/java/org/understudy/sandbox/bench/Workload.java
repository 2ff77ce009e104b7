package org.understudy.sandbox.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.ArrayUtils;
import org.jspecify.annotations.Nullable;
import org.understudy.sandbox.text.Corpus;
import org.understudy.sandbox.text.EqualFiles;
import org.understudy.sandbox.text.GeneratedText;
import org.understudy.sandbox.text.PlainCount;

/** A job's input, and the output that it must give. */
record Workload(Corpus corpus, long bytes, PlainCount expected, String description) {
    private static final int PACED_FILES = 4;
    private static final int PACED_FILE_BYTES = 12_000_000;

    /** Generated text stands in for as many books, of the same total size, as the published figures use. */
    private static final int GENERATED_BOOKS = 59;

    private static final int GENERATED_BOOK_BYTES = 1_140_000;

    static Workload paced(@Nullable Corpus books, double size, Path folder) throws IOException {
        int fileBytes = (int) Math.ceil(PACED_FILE_BYTES * size);
        return books == null
                ? of(GeneratedText.write(folder, PACED_FILES, fileBytes), "seeded generated text")
                : of(EqualFiles.cut(books, folder, PACED_FILES, fileBytes), "text cut from books");
    }

    /** The size scales the number of books. */
    static Workload wholeBooks(@Nullable Corpus books, double size, Path folder) throws IOException {
        if (books == null) {
            int count = (int) Math.ceil(GENERATED_BOOKS * size);
            return of(GeneratedText.write(folder, count, GENERATED_BOOK_BYTES), "seeded generated text");
        }
        int count = (int) Math.ceil(books.files().size() * Math.min(1, size));
        return of(new Corpus(books.files().subList(0, count)), "books");
    }

    private static Workload of(Corpus corpus, String source) throws IOException {
        PlainCount expected = new PlainCount(corpus);
        long bytes = corpus.bytes();
        String digest = DigestUtils.sha256Hex(expected.output());
        String description = String.format(
                Locale.ROOT,
                "%d files of %s, %.1f MB (output SHA-256 %.8s)",
                corpus.files().size(),
                source,
                bytes / 1e6,
                digest);
        return new Workload(corpus, bytes, expected, description);
    }

    /** Where a line starts, a quarter of the way into the first file. */
    long longRecordOffset() throws IOException {
        byte[] text = Files.readAllBytes(corpus.files().get(0));
        return ArrayUtils.lastIndexOf(text, (byte) '\n', text.length / 4) + 1L;
    }
}
