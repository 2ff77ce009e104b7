package org.understudy.runtime.input;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * The keys at which the bzip2 blocks that were read here begin. Such a key counts the text since the start of the
 * split, so without a landmark a piece must decompress all that lies before it. They hold for one version of a file.
 */
public final class Landmarks {
    private static final int MOST_MEMBERS = 64;

    private final Map<Member, NavigableMap<Long, Long>> offsets = new LinkedHashMap<>(16, 0.75f, true);

    record Landmark(long position, long offset) {}

    synchronized void note(Member member, Landmark landmark) {
        offsets.computeIfAbsent(member, unknown -> new TreeMap<>()).put(landmark.position(), landmark.offset());
        if (offsets.size() > MOST_MEMBERS) {
            offsets.remove(offsets.keySet().iterator().next());
        }
    }

    synchronized Optional<Landmark> atOrBefore(Member member, long position) {
        return Optional.ofNullable(offsets.get(member))
                .map(known -> known.floorEntry(position))
                .map(entry -> new Landmark(entry.getKey(), entry.getValue()));
    }
}
