package org.understudy.dist.manual;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the README and docs/ to each other and to the code. */
class ManualTest {
    private static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();
    private static final Path DOCS = ROOT.resolve("docs");

    /** {@code Class}, {@code Class.method}, or {@code Test#theStartOfItsName…}. */
    private static final Pattern NAME = Pattern.compile("([A-Z][a-z]\\w*)(?:[.#]([a-z]\\w*)(…)?)?");

    /** A synopsis has optional parts or placeholders that no parser would take. */
    private static final Pattern SYNOPSIS = Pattern.compile("\\[|\\.\\.\\.|\\bCOMMAND\\b");

    static List<Page> pages() throws IOException {
        return Stream.concat(Stream.of(ROOT.resolve("README.md")), files(DOCS, ".md").stream())
                .map(Page::new)
                .toList();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void linksResolve(Page page) {
        assertThat(page.links()).allSatisfy(link -> {
            assertThat(page.target(link)).exists();
            if (link.contains("#")) {
                assertThat(new Page(page.target(link)).anchors()).contains(link.replaceFirst(".*#", ""));
            }
        });
    }

    @Test
    void theIndexListsEveryPage() throws IOException {
        Page index = new Page(DOCS.resolve("README.md"));
        assertThat(files(DOCS, ".md"))
                .filteredOn(file -> !file.equals(index.file()))
                .isNotEmpty()
                .isSubsetOf(index.links().stream().map(index::target).toList());
    }

    @Test
    void theParsersAcceptEveryCommand() throws IOException {
        assertThat(pages().stream()
                        .flatMap(page -> page.codeBlocks().stream())
                        .flatMap(block -> Examples.in(block).stream())
                        .filter(example -> !SYNOPSIS.matcher(example).find()))
                .isNotEmpty()
                .allSatisfy(Examples::parse);
    }

    /** These pages put none of Hadoop's classes in code type, so each name there is one of ours. */
    @ParameterizedTest
    @ValueSource(strings = {"architecture.md", "papers.md", "scheduling.md", "dangers.md"})
    void classesAndMethodsExist(String page) throws IOException {
        List<Path> sources = files(ROOT.resolve("modules"), ".java");
        List<Matcher> names = new Page(DOCS.resolve(page))
                .inlineCode().stream()
                        .map(NAME::matcher)
                        .filter(Matcher::matches)
                        .toList();
        assertThat(names).isNotEmpty();
        for (Matcher name : names) {
            String declaration = name.group(2) == null
                    ? "(class|record|interface|enum) " + name.group(1) + "\\b"
                    : "[\\w>\\]] " + name.group(2) + (name.group(3) == null ? "" : "\\w*") + "\\([^;{]*\\{";
            assertThat(sources)
                    .filteredOn(source -> source.endsWith(name.group(1) + ".java"))
                    .as(name.group())
                    .anySatisfy(source -> assertThat(source).content().containsPattern(declaration));
        }
    }

    @Test
    void ciRunsEveryTestOfASafetyRule() throws IOException {
        List<String> named = new Page(DOCS.resolve("dangers.md"))
                .inlineCode().stream()
                        .map(name -> name.replaceFirst("#.*", "") + ".java")
                        .toList();
        assertThat(files(ROOT.resolve("modules"), "IT.java"))
                .filteredOn(source -> named.contains(source.getFileName().toString()))
                .isNotEmpty()
                .allSatisfy(source -> assertThat(source).content().doesNotContain("@Tag(\"exhaustive\")"));
    }

    @Test
    void troubleshootingQuotesRealMessages() throws IOException {
        StringBuilder source = new StringBuilder();
        for (Path file : files(ROOT.resolve("modules"), ".java")) {
            if (file.toString().contains("/src/main/")) {
                source.append(Files.readString(file).replaceAll("\"\\s*\\+\\s*\"", ""));
            }
        }
        List<String> fragments = new Page(DOCS.resolve("troubleshooting.md"))
                .codeInFirstColumn().stream()
                        .flatMap(message -> Stream.of(message.split("…")))
                        .map(String::strip)
                        .toList();
        assertThat(fragments)
                .isNotEmpty()
                .filteredOn(fragment -> source.indexOf(fragment) < 0)
                .isEmpty();
    }

    private static List<Path> files(Path folder, String ending) throws IOException {
        try (Stream<Path> all = Files.walk(folder)) {
            return all.filter(file -> file.toString().endsWith(ending)).sorted().toList();
        }
    }
}
