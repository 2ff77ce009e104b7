package org.understudy.simulation;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.understudy.core.control.port.RecoveredState;
import org.understudy.core.event.JobEvent;
import org.understudy.core.schedule.Order;
import org.understudy.simulation.world.SimulatedMaster;
import org.understudy.simulation.world.World;
import org.understudy.simulation.world.WorldObserver;

/**
 * Runs random schedules from a first seed on, and lists all that break an invariant: {@code FIRST COUNT}. With {@code -Dsimulation.stop=true} it stops at the first. Given one seed
 * alone, it prints everything that happens in that schedule.
 */
public final class ScheduleSearch {
    private static final int MOST_LISTED = 10;

    private ScheduleSearch() {}

    public static void main(String[] args) {
        long first = Long.parseLong(args[0]);
        if (args.length == 1) {
            trace(first);
            return;
        }
        int count = Integer.parseInt(args[1]);
        Map<String, List<String>> broken = new TreeMap<>();
        long digest = 0;
        int succeeded = 0;
        boolean stopAtFirst = Boolean.getBoolean("simulation.stop");
        for (long seed = first; seed < first + count && (broken.isEmpty() || !stopAtFirst); seed++) {
            Simulation simulation = new RandomSchedule(seed).simulation;
            try {
                succeeded += simulation.toEnd().world.ending().succeeded() ? 1 : 0;
            } catch (AssertionError e) {
                String kind =
                        e.getMessage().replaceAll(" is broken .*? ms:|\\d+", "").split(": ")[0];
                broken.computeIfAbsent(kind, unused -> new ArrayList<>()).add(e.getMessage());
            }
            digest = 31 * (31 * digest + simulation.world.now())
                    + simulation.events().size();
        }
        broken.forEach((kind, messages) -> {
            System.out.println(messages.size() + " x " + kind);
            messages.stream().limit(MOST_LISTED).forEach(message -> System.out.println("    " + message));
        });
        double millis = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6 / count;
        System.out.printf(
                "%d schedules, %d jobs succeeded, %.1f ms of processor time each, digest %x%n",
                count, succeeded, millis, digest);
        System.exit(broken.isEmpty() ? 0 : 1);
    }

    private static void trace(long seed) {
        RandomSchedule schedule = new RandomSchedule(seed);
        World world = schedule.simulation.world;
        Consumer<Object> print = what -> System.out.println(world.now() + " " + what);
        schedule.onStrike = print::accept;
        world.observe(new WorldObserver() {
            @Override
            public void masterStarted(SimulatedMaster master, RecoveredState recovered) {
                print.accept("master " + master.number + " on " + master.node.name + " recovers " + recovered.tasks());
            }

            @Override
            public void logged(JobEvent event) {
                print.accept(event);
            }

            @Override
            public void order(Order order) {
                print.accept(order);
            }
        });
        schedule.simulation.toEnd();
        print.accept(world.ending());
    }
}
