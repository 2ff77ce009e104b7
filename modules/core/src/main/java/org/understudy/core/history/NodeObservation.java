package org.understudy.core.history;

import java.time.Duration;
import java.util.OptionalDouble;

/**
 * What one job saw of one host.
 *
 * @param relativeSpeed its speed over that of the job's median node, if the job could tell
 */
public record NodeObservation(String host, Duration observed, int failures, OptionalDouble relativeSpeed) {}
