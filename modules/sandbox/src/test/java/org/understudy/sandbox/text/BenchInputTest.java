package org.understudy.sandbox.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BenchInputTest {
    @TempDir
    Path folder;

    @Test
    void generatedTextIsTheSameEveryTime() throws IOException {
        Corpus first = GeneratedText.write(folder.resolve("first"), 2, 10_000);
        Corpus second = GeneratedText.write(folder.resolve("second"), 2, 10_000);
        assertThat(first.files().get(1)).hasSameBinaryContentAs(second.files().get(1));
        assertThat(first.bytes()).isBetween(20_000L, 20_200L);
    }

    @Test
    void shortBooksAreRepeatedToFillTheFiles() throws IOException {
        Corpus books = Corpus.at(Files.writeString(folder.resolve("book"), "abcde"));
        Corpus cut = EqualFiles.cut(books, folder.resolve("cut"), 2, 4);
        assertThat(cut.files()).map(Files::readString).containsExactly("abcd", "eabc");
    }

    @Test
    void emptyBooksAreRefused() throws IOException {
        Corpus books = Corpus.at(Files.createFile(folder.resolve("book")));
        assertThatThrownBy(() -> EqualFiles.cut(books, folder.resolve("cut"), 2, 4))
                .hasMessageContaining("empty");
    }
}
