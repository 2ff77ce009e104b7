package org.understudy.reliability.rate;

import static org.understudy.reliability.model.ModelException.require;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.understudy.reliability.rate.LogTable.Entry;
import org.understudy.reliability.rate.LogTable.Row;

/**
 * Which column of a fault log holds what.
 *
 * @param clock the time of day, where it stands apart from the date; else -1
 */
record Columns(List<String> headings, int node, int time, int clock) {
    private static final String NODE = ".*\\b(node|host|server|machine|instance)(s|name|id)?\\b.*";
    private static final String TIME = ".*\\b(time|timestamp|date|datetime|when|at|start|days?|hours?)\\b.*";
    private static final String NOT_A_FAILURES_TIME =
            ".*\\b(end|ended|repair|repaired|recover\\w*|restored|resolved|duration|down ?time|up ?time|zone)\\b.*";
    private static final String EVENT = "event|event type|type|action";
    private static final Pattern REPAIR_EVENT =
            Pattern.compile("((fault|failure|node) )?(end|up|online|repair(ed)?|recover(y|ed)|restored|resolved)");
    /** A state of "repaired" is that of a failure's ticket, whose row is still a failure. */
    private static final Pattern REPAIR_STATE = Pattern.compile("up|online");

    private static final Pattern CLOCK = Pattern.compile("\\d{1,2}:\\d\\d.*");

    static Optional<Columns> headedBy(List<String> cells) {
        List<String> headings = cells.stream().map(Columns::words).toList();
        int node = find(headings, NODE, TIME);
        int date = find(headings, ".*\\b(date|day)\\b.*", NOT_A_FAILURES_TIME);
        int time = date >= 0 ? date : find(headings, TIME, NOT_A_FAILURES_TIME);
        if (node < 0 || time < 0 || headings.get(time).matches(".*\\d\\d.*")) {
            return Optional.empty();
        }
        int clock = date >= 0 ? find(headings, ".*\\btime\\b.*", NOT_A_FAILURES_TIME + "|.*\\b(date|day)\\b.*") : -1;
        return Optional.of(new Columns(headings, node, time, clock));
    }

    /** For a log without headings: two columns, one of them a date. */
    static Optional<Columns> ofBare(List<String> cells) {
        return IntStream.range(0, cells.size() == 2 ? 2 : 0)
                .filter(time -> DateSpelling.isDate(cells.get(time))
                        && !cells.get(1 - time).isEmpty())
                .mapToObj(time -> new Columns(List.of("", ""), 1 - time, time, -1))
                .findFirst();
    }

    boolean hasTime(Row row) {
        return row.cell(time).chars().anyMatch(Character::isDigit)
                && headedBy(row.cells()).isEmpty();
    }

    LogTable read(List<Row> rows) {
        int event = find(headings, EVENT, "");
        int state = find(headings, "state|status", "");
        List<Entry> entries = new ArrayList<>();
        for (Row row : rows) {
            if (isAside(row)) {
                continue;
            }
            require(!row.cell(node).isEmpty(), row.place() + " names no node");
            require(!row.cell(time).isEmpty(), row.place() + " has no time");
            boolean repair = REPAIR_EVENT.matcher(words(row.cell(event))).matches()
                    || REPAIR_STATE.matcher(words(row.cell(state))).matches();
            String when = row.cell(time) + (CLOCK.matcher(row.cell(clock)).matches() ? " " + row.cell(clock) : "");
            entries.add(new Entry(row.place(), row.cell(node).toLowerCase(Locale.ROOT), when, !repair));
        }
        return new LogTable(headings.get(time), entries);
    }

    /** A comment, a total, or the headings once more. */
    private boolean isAside(Row row) {
        String first =
                row.cells().stream().filter(cell -> !cell.isEmpty()).findFirst().orElse("");
        return first.startsWith("# ")
                || first.matches("(?i)(grand )?total:?")
                || (!headings.get(node).isEmpty() && words(row.cell(node)).equals(headings.get(node)) && !hasTime(row));
    }

    private static int find(List<String> headings, String wanted, String unwanted) {
        return IntStream.range(0, headings.size())
                .filter(at ->
                        headings.get(at).matches(wanted) && !headings.get(at).matches(unwanted))
                .findFirst()
                .orElse(-1);
    }

    private static String words(String text) {
        return text.replaceAll("(?<=[a-z])(?=[A-Z])", " ")
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z0-9]+", " ")
                .strip();
    }
}
