package org.understudy.runtime.settings;

/** What the user says about whether a phase of the job is divisible. */
public enum Declaration {
    AUTO,
    TRUE,
    FALSE
}
