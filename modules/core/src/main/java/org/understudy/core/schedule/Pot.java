package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.List;

/** Input on its way to other workers. It is dealt out in few and large ranges, locally where that is possible. */
final class Pot {
    private final List<Share> shares = new ArrayList<>();

    void add(Share share) {
        for (Share held : shares) {
            if (held.continuesInto(share) || share.continuesInto(held)) {
                shares.remove(held);
                add(held.continuesInto(share) ? held.joinedTo(share) : share.joinedTo(held));
                return;
            }
        }
        shares.add(share);
    }

    /** Takes about {@code work} from the end of what the worker would read, leaving no crumb on either side. */
    void collect(Worker worker, double work, double crumb) {
        double wanted = work;
        for (int at = worker.shares.size() - 1; at >= 0 && wanted > 0; at--) {
            Share share = worker.shares.get(at);
            long bytes = Math.round(wanted / share.task().cost);
            if (share.pinned()) {
                continue;
            }
            if (share.work() <= wanted + crumb || bytes >= share.range().length()) {
                add(worker.shares.remove(at));
            } else if (wanted >= crumb && bytes > 0) {
                long cut = share.range().end() - bytes;
                worker.shares.set(at, share.before(cut));
                add(share.from(cut));
            }
            wanted -= share.work();
        }
    }

    /** Gives the worker about {@code work}, and returns how many bytes that was. */
    long deal(Worker worker, double work, double crumb) {
        long dealt = 0;
        double wanted = work;
        while (!shares.isEmpty() && wanted > 0 && (dealt == 0 || wanted >= crumb)) {
            Share share = shares.remove(bestFor(worker));
            long bytes = Math.max(1, Math.round(wanted / share.task().cost));
            if (share.work() > wanted + crumb && bytes < share.range().length()) {
                long cut = share.range().start() + bytes;
                shares.add(0, share.from(cut));
                share = share.before(cut);
                wanted = 0;
            }
            worker.take(share, false);
            wanted -= share.work();
            dealt += share.range().length();
        }
        return dealt;
    }

    List<Share> shares() {
        return List.copyOf(shares);
    }

    long bytes() {
        return shares.stream().mapToLong(share -> share.range().length()).sum();
    }

    double work() {
        return shares.stream().mapToDouble(Share::work).sum();
    }

    boolean hasLocal(Worker worker) {
        return shares.stream().anyMatch(share -> share.task().isLocalTo(worker));
    }

    private int bestFor(Worker worker) {
        int local = -1;
        for (int at = 0; at < shares.size(); at++) {
            Task task = shares.get(at).task();
            if (worker.homes.contains(task)) {
                return at;
            }
            if (local < 0 && task.isLocalTo(worker)) {
                local = at;
            }
        }
        return Math.max(0, local);
    }
}
