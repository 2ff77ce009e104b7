package org.understudy.sandbox.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.sandbox.text.Corpus;

class TeraSortTest {
    private final TeraSort sort = new TeraSort(0.0001);
    private final List<byte[]> records = new ArrayList<>();

    @TempDir
    Path folder;

    @BeforeEach
    void sortTheInput() throws IOException {
        sort.upload(local(), folder.resolve("in").toString());
        for (Path file : Corpus.at(folder.resolve("in")).files()) {
            byte[] bytes = Files.readAllBytes(file);
            for (int start = 0; start < bytes.length; start += 100) {
                records.add(Arrays.copyOfRange(bytes, start, start + 100));
            }
        }
        records.sort(Arrays::compareUnsigned);
    }

    @Test
    void theSortedInputIsRight() throws IOException {
        assertThat(isRight()).isTrue();
    }

    @Test
    void keysOutOfOrderBetweenPartsAreWrong() throws IOException {
        Collections.swap(records, 999, 1000);
        assertThat(isRight()).isFalse();
    }

    @Test
    void aRecordInPlaceOfItsNeighbourIsWrong() throws IOException {
        records.set(5, records.get(4));
        assertThat(isRight()).isFalse();
    }

    private boolean isRight() throws IOException {
        Path output = Files.createDirectory(folder.resolve("out"));
        Files.createFile(output.resolve("_SUCCESS"));
        for (int part = 0; part * 1000 < records.size(); part++) {
            try (OutputStream out = Files.newOutputStream(output.resolve("part-r-0000" + part))) {
                for (byte[] record : records.subList(part * 1000, (part + 1) * 1000)) {
                    out.write(record);
                }
            }
        }
        return sort.isRight(local(), output.toString());
    }

    private static FileSystem local() throws IOException {
        return FileSystem.getLocal(new Configuration());
    }
}
