package org.understudy.reliability.model;

/** Input that cannot be modelled. Its message is one line, for the user. */
public final class ModelException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    public ModelException(String message) {
        super(message);
    }

    public static void require(boolean condition, String message) {
        if (!condition) {
            throw new ModelException(message);
        }
    }
}
