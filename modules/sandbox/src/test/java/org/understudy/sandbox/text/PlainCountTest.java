package org.understudy.sandbox.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PlainCountTest {
    @TempDir
    Path folder;

    @Test
    void splitsOnTheSameWhiteSpaceAsHadoop() throws IOException {
        Files.writeString(folder.resolve("a"), "b a\r\na\tb\rc\fa\n\nx\u00a0y");
        assertThat(counted()).isEqualTo("a\t3\nb\t2\nc\t1\nx\u00a0y\t1\n");
    }

    @Test
    void dropsAByteOrderMarkOnlyAtTheStartOfAFile() throws IOException {
        Files.writeString(folder.resolve("a"), "\uFEFFword\n\uFEFFword\n");
        assertThat(counted()).isEqualTo("word\t1\n\uFEFFword\t1\n");
    }

    @Test
    void bytesThatAreNotUtf8BecomeReplacementCharacters() throws IOException {
        Files.writeString(folder.resolve("a"), "caf\u00e9 caf\u00e8\n", ISO_8859_1);
        assertThat(counted()).isEqualTo("caf\uFFFD\t2\n");
    }

    @Test
    void sortsByBytesAndNotByJavaCharacters() throws IOException {
        Files.writeString(folder.resolve("a"), "\uD83D\uDE00 \uFF21 z");
        assertThat(counted()).isEqualTo("z\t1\n\uFF21\t1\n\uD83D\uDE00\t1\n");
    }

    @Test
    void readsNestedAndCompressedFilesButNotHiddenOnes() throws IOException {
        Files.writeString(Files.createDirectory(folder.resolve("sub")).resolve("a: b.txt"), "one");
        Files.writeString(Files.createDirectory(folder.resolve(".git")).resolve("config"), "hidden");
        Files.writeString(folder.resolve("_SUCCESS"), "hidden");
        try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(folder.resolve("a.gz")))) {
            out.write("one two".getBytes(UTF_8));
        }
        assertThat(counted()).isEqualTo("one\t2\ntwo\t1\n");
    }

    @Test
    void anOutputIsEqualOnlyWithTheRightFilesAndBytes() throws IOException {
        PlainCount count = new PlainCount(Corpus.at(Files.writeString(folder.resolve("in"), "a a")));
        FileSystem local = FileSystem.getLocal(new Configuration());
        Path output = Files.createDirectory(folder.resolve("out"));

        Files.writeString(output.resolve("part-r-00000"), "a\t2\n");
        assertThat(count.equalsOutputIn(local, output.toString())).isFalse();
        Files.createFile(output.resolve("_SUCCESS"));
        assertThat(count.equalsOutputIn(local, output.toString())).isTrue();
        Files.writeString(output.resolve("part-r-00000"), "a\t3\n");
        assertThat(count.equalsOutputIn(local, output.toString())).isFalse();
    }

    private String counted() throws IOException {
        return new String(new PlainCount(Corpus.at(folder)).output(), UTF_8);
    }
}
