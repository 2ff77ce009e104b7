package org.understudy.runtime.worker.state;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.zip.Checksum;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.Text;
import org.jspecify.annotations.Nullable;
import org.understudy.runtime.worker.state.LibraryValue.Conversion;

/**
 * Copies keys and values of any class, field by field, and runs none of the job's code. A copy therefore has all that a
 * record writer could read, also what the class's own {@code write} leaves out. Each class and each schema is described
 * once in a stream.
 */
public final class RecordCodec {
    // How a reference is written. A negative number stands for an earlier object of the same key or value.
    private static final int NULL = 0;
    private static final int TEXT = 1;
    private static final int BYTES = 2;
    private static final int STRING = 3;
    private static final int CLASS = 4;
    private static final int CONSTANT = 5;
    private static final int LIBRARY_VALUE = 6;
    private static final int FIELDS = 7;
    private static final int NEW_SHARED = 8;
    private static final int SHARED = 9;

    /** Both sides forget the shared objects when they have this many, as a job may make a schema for each record. */
    private static final int MOST_SHARED = 1024;

    /** Parquet's schemas never change, and have nothing that differs between JVMs. */
    private static final String PARQUET_SCHEMA = "org.apache.parquet.schema.";

    private static final LibraryValue[] LIBRARY_VALUES = LibraryValue.values();

    private RecordCodec() {}

    /** Writes keys and values into blocks. It is of no further use once it has thrown. */
    public static final class Encoder {
        private record Known(ObjectLayout layout, @Nullable LibraryValue value, boolean shared) {}

        private final HeapBudget budget = new HeapBudget();
        private final StateOutput out = new StateOutput(budget);
        private final ClassCatalog catalog = new ClassCatalog();
        private final Map<Class<?>, Known> known = new HashMap<>();
        private final Map<Class<?>, Conversion<Object, byte[]>> toContent = new HashMap<>();
        private final Map<Class<?>, Integer> classNumbers = new HashMap<>();
        private final IdentityHashMap<Object, Integer> shared = new IdentityHashMap<>();
        private IdentityHashMap<Object, Integer> earlier = new IdentityHashMap<>();

        public void write(@Nullable Object field) throws StateException {
            try {
                earlier = earlier.isEmpty() ? earlier : new IdentityHashMap<>();
                if (shared.size() >= MOST_SHARED) {
                    shared.clear();
                }
                writeReference(field);
            } catch (ReflectiveOperationException | LinkageError | StackOverflowError e) {
                throw new StateException(e.toString(), e);
            }
        }

        /** Gives the bytes since the last block. */
        public int size() {
            return out.size();
        }

        public byte[] takeBlock() throws StateException {
            return out.take();
        }

        /** Adds what has been written to the checksum, in place of a block. */
        public void moveTo(Checksum checksum) {
            out.moveTo(checksum);
        }

        private void writeReference(@Nullable Object object) throws StateException, ReflectiveOperationException {
            if (object == null) {
                out.writeLong(NULL);
            } else if (object.getClass() == Text.class) {
                writeBytes(TEXT, ((Text) object).getBytes(), ((Text) object).getLength());
            } else if (object.getClass() == BytesWritable.class) {
                writeBytes(BYTES, ((BytesWritable) object).getBytes(), ((BytesWritable) object).getLength());
            } else if (object instanceof String text) {
                out.writeLong(STRING);
                out.writeString(text);
            } else if (object instanceof Class<?> type) {
                out.writeLong(CLASS);
                writeClass(type);
            } else {
                writeObject(object, known.computeIfAbsent(object.getClass(), this::describe));
            }
        }

        private Known describe(Class<?> type) {
            LibraryValue value = LibraryValue.of(type);
            return new Known(
                    catalog.layout(type),
                    value,
                    value == null ? type.getName().startsWith(PARQUET_SCHEMA) : value.isSchema());
        }

        private void writeObject(Object object, Known kind) throws StateException, ReflectiveOperationException {
            Integer number = shared.get(object);
            if (number != null) {
                out.writeLong(SHARED);
                out.writeLong(number);
                return;
            }
            ObjectLayout layout = kind.layout();
            ClassCatalog.Constant constant = catalog.constant(object);
            boolean byName = constant != null && (constant.ofJdk() || object instanceof Enum || layout.isEmpty());
            if (byName || kind.shared()) {
                out.writeLong(NEW_SHARED);
            }
            if (constant != null && byName) {
                out.writeLong(CONSTANT);
                writeClass(constant.slot().field.getDeclaringClass());
                out.writeString(constant.slot().field.getName());
                out.writeLong(constant.element());
            } else if (kind.value() != null) {
                byte[] content = contentOf(object, kind.value());
                writeBytes(LIBRARY_VALUE, content, content.length);
                out.writeLong(List.of(LIBRARY_VALUES).indexOf(kind.value()));
            } else {
                writeFields(object, layout);
            }
            if (byName || kind.shared()) {
                // An object that refers to itself is shared twice, and both sides count that.
                shared.put(shared.containsKey(object) ? new Object() : object, shared.size());
            }
        }

        private byte[] contentOf(Object value, LibraryValue kind) throws ReflectiveOperationException {
            Conversion<Object, byte[]> conversion = toContent.get(value.getClass());
            if (conversion == null) {
                conversion = kind.toContent(value.getClass());
                toContent.put(value.getClass(), conversion);
            }
            return conversion.apply(value);
        }

        private void writeFields(Object object, ObjectLayout layout)
                throws StateException, ReflectiveOperationException {
            if (!layout.savable || object instanceof Enum || LambdaSite.isLambda(layout.type)) {
                throw new StateException("one holds a " + layout.type.getName());
            }
            int references = layout.referenceCount(object);
            Integer number = references == 0 ? null : earlier.putIfAbsent(object, earlier.size());
            if (number != null) {
                out.writeLong(~number);
                return;
            }
            out.writeLong(FIELDS);
            writeClass(layout.type);
            if (layout.type.isArray()) {
                out.writeLong(layout.length(object));
            }
            for (Object key : layout.hashKeys(object)) {
                new HashKeys(catalog, new IdentityHashMap<>(), new HeapBudget()).check(key);
            }
            layout.writePrimitives(object, out);
            for (int i = 0; i < references; i++) {
                writeReference(layout.reference(object, i));
            }
        }

        private void writeBytes(int kind, byte[] bytes, int length) throws StateException {
            out.writeLong(kind);
            out.writeLong(length);
            out.writeRaw(bytes, RawMemory.BYTES_OFFSET, Objects.checkIndex(length, bytes.length + 1));
        }

        private void writeClass(Class<?> type) throws StateException {
            Integer number = classNumbers.putIfAbsent(type, classNumbers.size());
            out.writeLong(number == null ? classNumbers.size() - 1 : number);
            if (number == null) {
                out.writeString(type.getName());
                out.writeLong(catalog.layout(type).signature());
            }
        }
    }

    /** Reads the blocks of one {@link Encoder}, in their order. Each key and value that it gives is a new object. */
    public static final class Decoder {
        private final ClassLoader loader;
        private final ClassCatalog catalog = new ClassCatalog();
        private final Map<LibraryValue, Conversion<byte[], Object>> fromContent = new EnumMap<>(LibraryValue.class);
        private final List<ObjectLayout> classes = new ArrayList<>();
        private final List<Object> shared = new ArrayList<>();
        private final List<Object> earlier = new ArrayList<>();
        private @Nullable StateInput block;

        public Decoder(ClassLoader loader) {
            this.loader = loader;
        }

        public void beginBlock(byte[] bytes) throws StateException {
            block = new StateInput(bytes);
        }

        public boolean hasMoreInBlock() {
            return block != null && block.remaining() > 0;
        }

        public @Nullable Object read() throws StateException {
            earlier.clear();
            if (shared.size() >= MOST_SHARED) {
                shared.clear();
            }
            try {
                return readReference(Objects.requireNonNull(block));
            } catch (ReflectiveOperationException e) {
                throw new StateException(e.toString(), e);
            }
        }

        private @Nullable Object readReference(StateInput in) throws StateException, ReflectiveOperationException {
            int kind = (int) in.readLong();
            return switch (kind) {
                case NULL -> null;
                case TEXT -> new Text(readBytes(in));
                case BYTES -> new BytesWritable(readBytes(in));
                case STRING -> in.readString();
                case CLASS -> readClass(in).type;
                case CONSTANT -> {
                    Class<?> holder = readClass(in).type;
                    StateReader.initialize(holder);
                    yield new ClassCatalog.Constant(
                                    new FieldSlot(holder.getDeclaredField(in.readString())), (int) in.readLong())
                            .value();
                }
                case LIBRARY_VALUE -> {
                    byte[] content = readBytes(in);
                    yield valueOf(content, LIBRARY_VALUES[in.readIndex(LIBRARY_VALUES.length)]);
                }
                case FIELDS -> readFields(in);
                case NEW_SHARED -> {
                    Object object = readReference(in);
                    shared.add(Objects.requireNonNull(object));
                    yield object;
                }
                case SHARED -> shared.get(in.readIndex(shared.size()));
                default -> earlier.get(~kind);
            };
        }

        private Object valueOf(byte[] content, LibraryValue kind) throws ReflectiveOperationException {
            Conversion<byte[], Object> conversion = fromContent.get(kind);
            if (conversion == null) {
                conversion = kind.fromContent(loader);
                fromContent.put(kind, conversion);
            }
            return conversion.apply(content);
        }

        private Object readFields(StateInput in) throws StateException, ReflectiveOperationException {
            ObjectLayout layout = readClass(in);
            Object object = layout.allocate(layout.type.isArray() ? in.readIndex(in.remaining()) : 0);
            int references = layout.referenceCount(object);
            if (references > 0) {
                earlier.add(object);
            }
            layout.readPrimitives(object, in);
            for (int i = 0; i < references; i++) {
                layout.setReference(object, i, readReference(in));
            }
            return object;
        }

        private static byte[] readBytes(StateInput in) throws StateException {
            byte[] bytes = new byte[in.readIndex(in.remaining())];
            in.readRaw(bytes, RawMemory.BYTES_OFFSET, bytes.length);
            return bytes;
        }

        private ObjectLayout readClass(StateInput in) throws StateException, ClassNotFoundException {
            int number = in.readIndex(classes.size() + 1L);
            if (number == classes.size()) {
                ObjectLayout layout = catalog.layout(StateReader.load(in.readString(), loader));
                StateReader.requireSame(layout.signature() == in.readLong(), "the fields of " + layout.type.getName());
                classes.add(layout);
            }
            return classes.get(number);
        }
    }
}
