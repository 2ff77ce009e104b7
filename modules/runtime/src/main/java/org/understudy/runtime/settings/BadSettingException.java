package org.understudy.runtime.settings;

/** Its message names the setting, and is fit to show to the user as it is. */
public final class BadSettingException extends IllegalArgumentException {
    private static final long serialVersionUID = 1L;

    BadSettingException(String message) {
        super(message);
    }
}
