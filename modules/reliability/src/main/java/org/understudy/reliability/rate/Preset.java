package org.understudy.reliability.rate;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;
import org.understudy.reliability.model.ModelException;

/** Published failure rates. */
public enum Preset {
    PAPER(1e-4, "assumed by Lin, Leu, Lee and Chen"),
    GPU(1.75e-4, "GPU servers in 2024, from stepfun-ai/InfiniteHBD-Trace"),
    LANL(2e-4, "Los Alamos clusters of 1995-2005, from LA-UR-05-7318"),
    SPOT(0.6, "AWS r5.16xlarge spot instances in spring 2023, from skypilot-org/spot-traces");

    private final double perHour;
    private final String source;

    Preset(double perHour, String source) {
        this.perHour = perHour;
        this.source = source;
    }

    public static Preset named(String name) {
        return Arrays.stream(values())
                .filter(preset -> preset.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new ModelException("there is no preset " + name + "; there are "
                        + Arrays.stream(values()).map(Preset::label).collect(Collectors.joining(", "))));
    }

    public FailureRate rate() {
        return new FailureRate(perHour, "preset " + label() + ": " + source);
    }

    private String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
