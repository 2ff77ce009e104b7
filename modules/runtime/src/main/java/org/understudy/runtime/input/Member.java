package org.understudy.runtime.input;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;

/**
 * The stretch of one file that a split holds. A combined split has several, laid end to end.
 *
 * @param file the number of its file, which it shares with any other member of the same path
 * @param start in the file
 * @param first the lowest position in the split that a record of it can have
 * @param last the highest
 */
record Member(Path path, int file, long start, long length, Packing packing, long first, long last) {
    enum Packing {
        PLAIN,
        /** All records of a block have one position. */
        BZIP2,
        /** By any other codec. All records have one position, so one piece reads them. */
        SEALED
    }

    static List<Member> allOf(InputSplit split, Function<Path, Packing> packings) {
        CombineFileSplit files = asCombined(split);
        List<Member> members = new ArrayList<>();
        long highest = Math.max(0, files.getLength() - 1);
        Map<String, Integer> numbers = new HashMap<>();
        long before = 0;
        for (int index = 0; index < files.getNumPaths(); index++) {
            long length = files.getLength(index);
            Packing packing = packings.apply(files.getPath(index));
            long first = Math.min(before, highest);
            long last = packing == Packing.SEALED ? first : Math.max(first, before + length - 1);
            int file = numbers.computeIfAbsent(files.getPath(index).toString(), name -> numbers.size());
            members.add(new Member(files.getPath(index), file, files.getOffset(index), length, packing, first, last));
            before += length;
        }
        return members;
    }

    /** Of the record that a reader at this place in the file reads next: that of the last byte before it. */
    long position(long placeInFile) {
        return Math.min(last, first + Math.max(0, placeInFile - 1 - start));
    }

    Member at(Path other) {
        return new Member(other, file, start, length, packing, first, last);
    }

    /** All of it but the first {@code skipped} bytes. */
    FileSplit rest(long skipped) {
        return new FileSplit(path, start + skipped, length - skipped, new String[0]);
    }

    private static CombineFileSplit asCombined(InputSplit split) {
        if (split instanceof CombineFileSplit combined) {
            return combined;
        }
        if (split instanceof org.apache.hadoop.mapred.FileSplit file) {
            return single(file.getPath(), file.getStart(), file.getLength());
        }
        FileSplit file = (FileSplit) split;
        return single(file.getPath(), file.getStart(), file.getLength());
    }

    private static CombineFileSplit single(Path path, long start, long length) {
        return new CombineFileSplit(new Path[] {path}, new long[] {start}, new long[] {length}, new String[0]);
    }
}
