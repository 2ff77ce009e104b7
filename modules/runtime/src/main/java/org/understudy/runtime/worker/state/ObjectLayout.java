package org.understudy.runtime.worker.state;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The primitives and references that an object of one class holds. An array's elements count as its fields. */
final class ObjectLayout {
    private static final FieldSlot[] NONE = {};

    private static final Set<String> HASH_ENTRIES = Set.of(
            "java.util.HashMap$Node", "java.util.Hashtable$Entry", "java.util.concurrent.ConcurrentHashMap$Node");

    /** The larger results of {@code Set.of} and {@code Map.of}, which place their keys by hash without entries. */
    private static final Set<String> OPEN_TABLES =
            Set.of("java.util.ImmutableCollections$SetN", "java.util.ImmutableCollections$MapN");

    final Class<?> type;

    /** If not, the layout is empty. So is a string's, because strings are saved as text. */
    final boolean savable;

    /** The compiler trusts the final fields of such a class, so an existing object must never be written. */
    final boolean immutable;

    /** The key, if this is an entry of one of the JDK's hash tables. */
    private final @Nullable FieldSlot hashKey;

    private final boolean openTable;

    private final FieldSlot[] primitives;
    private final FieldSlot[] references;

    /** The bytes of one element of an array of primitives, or else 0. */
    private final int elementSize;

    private final long elementsOffset;

    ObjectLayout(Class<?> type) {
        this.type = type;
        savable = type.isArray() || SavableClasses.includes(type);
        List<FieldSlot> fields = new ArrayList<>();
        if (savable && type != String.class) {
            // Enum's own fields are the same in every JVM, but for a cached identity hash.
            for (Class<?> level = type; level != null && level != Enum.class; level = level.getSuperclass()) {
                fields.addAll(FieldSlot.declaredBy(level, false));
            }
        }
        primitives = fields.stream().filter(slot -> slot.size > 0).toList().toArray(NONE);
        references = fields.stream().filter(slot -> slot.size == 0).toList().toArray(NONE);
        hashKey = fields.stream()
                .filter(slot -> slot.field.getName().equals("key")
                        && HASH_ENTRIES.contains(slot.field.getDeclaringClass().getName()))
                .findFirst()
                .orElse(null);
        openTable = OPEN_TABLES.contains(type.getName());
        elementSize = type.isArray() ? FieldSlot.sizeOf(type.getComponentType()) : 0;
        elementsOffset = elementSize > 0 ? RawMemory.arrayOffset(type) : 0;
        Class<?> parent = type.getSuperclass();
        immutable = LambdaSite.isLambda(type)
                || SharedObjects.isBox(type)
                || (parent != null && parent.getName().equals("java.lang.Record"));
    }

    /** Differs if the class has other fields. The names of a lambda's class and fields are left to its call site. */
    long signature() {
        long hash = 0;
        for (FieldSlot[] slots : List.of(primitives, references)) {
            for (FieldSlot slot : slots) {
                hash = mix(hash, slot.field.getName().hashCode());
                hash = mix(hash, slot.field.getType().getName().hashCode());
            }
        }
        return hash;
    }

    /** Gives the keys that the object has placed by their hashes. It calls none of their methods. */
    Collection<?> hashKeys(Object object) throws ReflectiveOperationException {
        if (hashKey != null) {
            return Collections.singletonList(hashKey.get(object));
        } else if (!openTable) {
            return List.of();
        }
        // A map's keySet() would store a view in the map.
        return object instanceof Map<?, ?> map
                ? map.entrySet().stream().map(Map.Entry::getKey).toList()
                : (Set<?>) object;
    }

    /** Whether its objects have no fields, and so differ only in identity. */
    boolean isEmpty() {
        return !type.isArray() && primitives.length == 0 && references.length == 0;
    }

    int length(Object object) {
        return type.isArray() ? Array.getLength(object) : 0;
    }

    /** Gives the fewest bytes that the contents of an array of this length take when saved. */
    long leastBytes(int length) {
        return (long) length * Math.max(1, elementSize);
    }

    Object allocate(int length) {
        return type.isArray() ? Array.newInstance(type.getComponentType(), length) : RawMemory.allocate(type);
    }

    int referenceCount(Object object) {
        return object instanceof Object[] array ? array.length : references.length;
    }

    @Nullable
    Object reference(Object object, int index) {
        return object instanceof Object[] array ? array[index] : references[index].get(object);
    }

    void setReference(Object object, int index, @Nullable Object value) {
        if (object instanceof Object[] array) {
            array[index] = value;
        } else {
            references[index].set(object, value);
        }
    }

    String describe(int reference) {
        return type.isArray() ? "a " + type.getTypeName() : references[reference].toString();
    }

    void writePrimitives(Object object, StateOutput out) throws StateException {
        if (elementSize > 0) {
            out.writeRaw(object, elementsOffset, leastBytes(length(object)));
        }
        for (FieldSlot slot : primitives) {
            out.writeLong(slot.bits(object));
        }
    }

    void readPrimitives(Object object, StateInput in) throws StateException {
        if (elementSize > 0) {
            in.readRaw(object, elementsOffset, leastBytes(length(object)));
        }
        for (FieldSlot slot : primitives) {
            slot.setBits(object, in.readLong());
        }
    }

    /** Copies one object's contents to another of the same length. */
    void copy(Object from, Object to) {
        if (type.isArray()) {
            System.arraycopy(from, 0, to, 0, length(from));
        }
        for (FieldSlot slot : primitives) {
            slot.setBits(to, slot.bits(from));
        }
        for (FieldSlot slot : references) {
            slot.set(to, slot.get(from));
        }
    }

    /** Gives a 64-bit hash of the object's primitives. */
    long fingerprint(Object object) {
        int length = length(object);
        long hash = length;
        for (int i = 0; elementSize > 0 && i < length; i++) {
            hash = mix(hash, RawMemory.get(object, elementsOffset + (long) i * elementSize, elementSize));
        }
        for (FieldSlot slot : primitives) {
            hash = mix(hash, slot.bits(object));
        }
        return hash;
    }

    /** SplitMix64's finalizer. It is a bijection of each argument, so one changed value always changes the hash. */
    static long mix(long hash, long value) {
        long mixed = hash * 0x9E3779B97F4A7C15L + value + 1;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
