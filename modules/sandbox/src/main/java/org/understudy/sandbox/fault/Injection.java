package org.understudy.sandbox.fault;

/** A fault that has happened. The time is that just before its signal; for a drain, its last. */
public record Injection(Fault.Kind kind, String node, long atEpochMs) {}
