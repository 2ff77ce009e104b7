package org.understudy.reliability.invariant;

import org.understudy.core.schedule.Order;
import org.understudy.core.schedule.Signal;

/**
 * A law of every run. It sees only what goes into and comes out of the scheduler, so it shares none of its mistakes,
 * and throws a {@link Violation} when the law is broken.
 */
public interface Invariant {
    String name();

    default void onSignal(Signal signal) {}

    default void onOrder(Order order) {}

    default void atEnd(boolean finished) {}
}
