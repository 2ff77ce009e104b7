package org.understudy.runtime.worker.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.zip.CRC32;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.mapreduce.Counters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.understudy.core.job.StateRoot;
import org.understudy.fixtures.state.OneField;
import org.understudy.fixtures.state.RandomSteps;

class TaskStateTest {
    private static final List<StateRoot> ONE_ROOT =
            List.of(new StateRoot(OneField.class.getName(), "saved", false, true));

    @Test
    void aTaskThatMovesToANewLoaderAfterEveryFewStepsGoesOnAsIfItHadNot() throws Exception {
        for (long seed = 0; seed < 4; seed++) {
            Supplier<?> whole = newSteps(seed);
            Supplier<?> moving = newSteps(seed);
            TaskState state = TaskState.start(moving, stepsRoots(), objectsOf(moving));
            for (int step = 0; step < 40; step++) {
                if (step % 8 == seed) {
                    byte[] saved = state.save(List.of());
                    moving = newSteps(seed + 100);
                    state = TaskState.resume(moving, stepsRoots(), objectsOf(moving), saved);
                }
                assertThat(moving.get()).as("seed %d, step %d", seed, step).isEqualTo(whole.get());
            }
        }
    }

    @Test
    void aNewJvmGoesOnFromTheSavedState(@TempDir Path folder) throws Exception {
        Supplier<?> steps = newSteps(9);
        TaskState state = TaskState.start(steps, stepsRoots(), objectsOf(steps));
        IntStream.range(0, 30).forEach(step -> steps.get());
        Path file = Files.write(folder.resolve("state"), state.save(List.of()));

        Process jvm = new ProcessBuilder(
                        System.getProperty("java.home") + "/bin/java",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        TaskStateTest.class.getName(),
                        file.toString())
                .redirectErrorStream(true)
                .start();

        String printed = new String(jvm.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(printed.strip()).endsWith("next " + steps.get().hashCode());
    }

    /** Resumes from the file, and prints a hash of the next step. */
    public static void main(String[] arguments) throws Exception {
        Supplier<?> steps = new RandomSteps(0);
        TaskState.resume(steps, stepsRoots(), objectsOf(steps), Files.readAllBytes(Path.of(arguments[0])));
        System.out.println("next " + steps.get().hashCode());
    }

    @Test
    @SuppressWarnings("JdkObsolete")
    void aLongChainNeedsNoStack() throws Exception {
        List<Integer> chain =
                new LinkedList<>(IntStream.range(0, 100_000).boxed().toList());

        assertThat(restore(save(chain)).saved).isEqualTo(chain);
    }

    @Test
    void theFrameworksObjectsBecomeThoseOfTheNewTask() throws Exception {
        Counters counters = new Counters();
        Configuration conf = new Configuration(false);
        OneField task = new OneField();
        task.saved = List.of(conf, counters.findCounter("group", "name"), LoggerFactory.getLogger("log"));
        byte[] saved = TaskState.start(
                        task, ONE_ROOT, objectsOf(task).bind("conf", conf).counters(counters))
                .save(List.of());

        Counters newCounters = new Counters();
        Configuration newConf = new Configuration(false);
        OneField resumed = new OneField();
        TaskState.resume(
                resumed, ONE_ROOT, objectsOf(task).bind("conf", newConf).counters(newCounters), saved);

        List<?> held = (List<?>) Objects.requireNonNull(resumed.saved);
        assertThat(held.get(0)).isSameAs(newConf);
        assertThat(held.get(1)).isSameAs(newCounters.findCounter("group", "name"));
        assertThat(held.get(2)).isSameAs(LoggerFactory.getLogger("log"));
        assertThatThrownBy(() -> restore(saved)).hasMessageContaining("that this task does not have");
    }

    @Test
    void aComparatorThatIsRegisteredAfterSetupIsNoState() throws Exception {
        class LateKey extends Text {}
        List<StateRoot> roots =
                List.of(ONE_ROOT.get(0), new StateRoot(WritableComparator.class.getName(), "comparators", true, false));
        WritableComparator.get(Text.class);
        OneField task = new OneField();
        TaskState state = TaskState.start(task, roots, objectsOf(task));
        WritableComparator.define(LateKey.class, new Text.Comparator());
        task.saved = "kept";
        OneField resumed = new OneField();

        TaskState.resume(resumed, roots, objectsOf(resumed), state.save(List.of()));

        assertThat(resumed.saved).isEqualTo("kept");
    }

    @Test
    void whatSetupBuiltIsNotSavedAndMustBeTheSame() throws Exception {
        OneField task = new OneField();
        task.rebuilt = new long[100_000];
        TaskState state = TaskState.start(task, ONE_ROOT, objectsOf(task));
        task.saved = task.rebuilt;
        byte[] saved = state.save(List.of());
        OneField same = new OneField();
        same.rebuilt = new long[100_000];
        OneField other = new OneField();
        other.rebuilt = new long[7];

        TaskState.resume(same, ONE_ROOT, objectsOf(same), saved);

        assertThat(saved).hasSizeLessThan(200);
        assertThat(same.saved).isSameAs(same.rebuilt);
        assertThatThrownBy(() -> TaskState.resume(other, ONE_ROOT, objectsOf(other), saved))
                .hasMessageContaining("differs in what setup built");
        assertThat(other.saved).isNull();
    }

    @Test
    void whatWouldMeanSomethingElseInAnotherJvmIsRefused(@TempDir File folder) throws IOException {
        try (FileOutputStream stream = new FileOutputStream(new File(folder, "file"))) {
            for (Object held : List.of(
                    stream,
                    Thread.currentThread(),
                    new ThreadLocal<>(),
                    ByteBuffer.allocateDirect(1),
                    new Configuration(false),
                    new HashSet<>(List.of(new Object())),
                    new HashSet<>(List.of(TimeUnit.DAYS)),
                    new HashSet<>(List.of(List.of(TimeUnit.DAYS))),
                    new HashSet<>(List.of(List.of(new OneField()))),
                    Set.of(TimeUnit.DAYS, TimeUnit.HOURS, TimeUnit.MINUTES),
                    Map.of(TimeUnit.DAYS, new long[1], TimeUnit.HOURS, new long[1]),
                    new HashMap<>(Map.of(String.class, 1)))) {
                assertThatThrownBy(() -> save(held), "%s", held)
                        .isInstanceOf(StateException.class)
                        .hasMessageMatching("(it holds a|a key of a hash table) .*");
            }
        }
    }

    @Test
    void theReadersValueAndItsArrayAreRefused() {
        Text value = new Text("line");
        for (Object held : List.of(value, value.getBytes())) {
            OneField task = new OneField();
            task.saved = held;
            assertThatThrownBy(() ->
                            TaskState.start(task, ONE_ROOT, objectsOf(task)).save(List.of(value)))
                    .hasMessageContaining("that the reader refills");
        }
    }

    @Test
    void damagedBytesAndAnotherJvmAreRefused() throws Exception {
        byte[] saved = save(new ArrayList<>(List.of("a")));
        saved[1] += 2;
        assertThatThrownBy(() -> restore(saved)).hasMessageContaining("damaged");
        assertThatThrownBy(() -> restore(new byte[2])).hasMessageContaining("damaged");

        saved[1] -= 2;
        saved[5] ^= 2;
        CRC32 checksum = new CRC32();
        checksum.update(saved, 0, saved.length - 4);
        ByteBuffer.wrap(saved).putInt(saved.length - 4, (int) checksum.getValue());
        assertThatThrownBy(() -> restore(saved)).hasMessageContaining("differs in its JVM");
    }

    @Test
    void theBudgetRefusesMoreThanAQuarterOfTheHeap() {
        assertThatThrownBy(() -> new HeapBudget().grow(0, Runtime.getRuntime().maxMemory() / 3))
                .hasMessageContaining("too large");
    }

    private static byte[] save(Object held) throws StateException {
        OneField task = new OneField();
        task.saved = held;
        return TaskState.start(task, ONE_ROOT, objectsOf(task)).save(List.of());
    }

    private static OneField restore(byte[] saved) throws StateException {
        OneField task = new OneField();
        TaskState.resume(task, ONE_ROOT, objectsOf(task), saved);
        return task;
    }

    private static TaskObjects objectsOf(Object task) {
        return new TaskObjects(task.getClass().getClassLoader());
    }

    private static List<StateRoot> stepsRoots() {
        String steps = RandomSteps.class.getName();
        List<StateRoot> roots = new ArrayList<>(List.of(
                new StateRoot(steps + "$Late", "WORDS", true, false),
                new StateRoot(steps + "$Tally", "ODD", true, true),
                new StateRoot(steps + "$Tally", "EVEN", true, true)));
        for (Field field : RandomSteps.class.getDeclaredFields()) {
            boolean saved = !field.getName().startsWith(RandomSteps.REBUILT)
                    && !field.getName().equals("NIL");
            if (!field.isSynthetic()) {
                roots.add(new StateRoot(steps, field.getName(), Modifier.isStatic(field.getModifiers()), saved));
            }
        }
        return roots;
    }

    /** Gives an instance whose class and statics are its own. */
    private static Supplier<?> newSteps(long seed) throws ReflectiveOperationException {
        ClassLoader loader = new ClassLoader(TaskStateTest.class.getClassLoader()) {
            @Override
            protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
                if (!name.startsWith(RandomSteps.class.getName()) || findLoadedClass(name) != null) {
                    return super.loadClass(name, resolve);
                }
                try (InputStream file = getResourceAsStream(name.replace('.', '/') + ".class")) {
                    byte[] bytes = file.readAllBytes();
                    return defineClass(name, bytes, 0, bytes.length);
                } catch (IOException e) {
                    throw new ClassNotFoundException(name, e);
                }
            }
        };
        return (Supplier<?>) loader.loadClass(RandomSteps.class.getName())
                .getConstructor(long.class)
                .newInstance(seed);
    }
}
