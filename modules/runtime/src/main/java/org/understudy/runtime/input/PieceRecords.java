package org.understudy.runtime.input;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Goes through the records that a piece owns, from one member of its split to the next. */
final class PieceRecords<R extends Closeable> implements Closeable {
    interface Opener<R extends Closeable> {
        Cursor<R> open(Member member, long target) throws IOException;
    }

    /** Has Hadoop's reader read a record for the mapper. */
    interface Step<R> {
        boolean next(R reader) throws IOException;
    }

    private final List<Member> members;
    private final Claims claims;
    private final PieceSource source;
    private final Opener<R> opener;
    private final Consumer<Member> announcer;
    private @Nullable Cursor<R> cursor;
    private int index = -1;
    private int announced = -1;
    private long position;

    /**
     * {@code announcer} hears of the member that an uncut task would be in: the first before any record, each record's
     * own, and the last after them all.
     */
    PieceRecords(List<Member> members, Claims claims, PieceSource source, Opener<R> opener, Consumer<Member> announcer)
            throws IOException {
        this.members = members;
        this.claims = claims;
        this.source = source;
        this.opener = opener;
        this.announcer = announcer;
        announce(0);
        try {
            openNextMember();
        } catch (IOException | RuntimeException e) {
            if (source.isAvailable()) {
                throw e;
            }
        }
    }

    boolean next(Step<R> step) throws IOException {
        return claims.during(() -> {
            try {
                // A codec may take a failed read for the end of its data, and give part of a record.
                if (read(step) && source.isAvailable()) {
                    announce(index);
                    return true;
                }
            } catch (IOException | RuntimeException e) {
                if (source.isAvailable()) {
                    throw e;
                }
            }
            close();
            announce(members.size() - 1);
            return false;
        });
    }

    /** The one that read the latest record; null after the last. */
    @Nullable
    R reader() {
        return cursor == null ? null : cursor.reader();
    }

    long position() {
        return position;
    }

    /** Through the whole split. */
    float progress() {
        Member last = members.get(members.size() - 1);
        return (float) position / Math.max(1, last.first() + last.length());
    }

    @Override
    public void close() throws IOException {
        try {
            closeCursor();
        } finally {
            if (!source.hasEnded()) {
                source.end();
            }
        }
    }

    private boolean read(Step<R> step) throws IOException {
        while (cursor != null) {
            Cursor<R> current = cursor;
            if (!current.isExhausted()) {
                position = current.position();
                if (!claims.claim(position)) {
                    if (source.isAvailable()) {
                        cursor = null;
                        source.keep(current);
                    }
                    return false;
                }
                if (step.next(current.reader())) {
                    return true;
                }
            }
            openNextMember();
        }
        return false;
    }

    private void closeCursor() throws IOException {
        Cursor<R> open = cursor;
        cursor = null;
        if (open != null) {
            open.close();
        }
    }

    private void openNextMember() throws IOException {
        closeCursor();
        while (cursor == null && source.isAvailable() && ++index < members.size()) {
            if (members.get(index).last() >= claims.start()) {
                cursor = opener.open(members.get(index), claims.start());
            }
        }
    }

    private void announce(int member) {
        if (member != announced) {
            announced = member;
            announcer.accept(members.get(member));
        }
    }
}
