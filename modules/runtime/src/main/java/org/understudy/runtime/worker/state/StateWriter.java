package org.understudy.runtime.worker.state;

import java.io.IOException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes the objects under some roots, breadth first, so that a long chain needs no stack. */
final class StateWriter {
    /** How a saved state names an object where it first refers to it. Later references give the object's number. */
    enum ReferenceKind {
        NULL,
        /** A new object. Its contents follow those of the objects before it. */
        COPY,
        STRING,
        INTERNED_STRING,
        CACHED_BOX,
        CLASS,
        /** One of {@link SharedObjects}. */
        SHARED,
        /** One of {@link TaskObjects}, or the mapper or reducer itself. */
        BOUND,
        /** The object in a static final field, with its contents unless it is the JDK's or a logger. */
        CONSTANT,
        /** An object of the {@link SetupSnapshot}, with its contents if they have changed. */
        FROM_SETUP
    }

    private final HeapBudget budget = new HeapBudget();
    final StateOutput out = new StateOutput(budget);

    private final ObjectNumbers numbers = new ObjectNumbers(budget);
    private final ObjectNumbers refilled = new ObjectNumbers(budget);
    private final BitSet withContents = new BitSet();
    private final Map<Class<?>, Integer> classNumbers = new HashMap<>();
    private final ClassLoader loader;
    private final ClassCatalog catalog;
    private final SetupSnapshot setup;
    private final IdentityHashMap<Object, String> bound;
    private final BitSet changed;
    private final HashKeys keys;
    private final int constantsKnown;

    StateWriter(ClassLoader loader, ClassCatalog catalog, SetupSnapshot setup, IdentityHashMap<Object, String> bound) {
        this.loader = loader;
        this.catalog = catalog;
        this.setup = setup;
        this.bound = bound;
        changed = setup.changed();
        keys = new HashKeys(catalog, bound, budget);
        constantsKnown = catalog.found().size();
    }

    /** Refuses the reader's objects and their parts. A new reader would not refill the restored copies. */
    void refuse(List<? extends @Nullable Object> readersObjects) throws StateException {
        for (Object object : readersObjects) {
            addRefilled(object);
        }
        for (int number = 0; number < refilled.size(); number++) {
            Object object = refilled.get(number);
            ObjectLayout layout = catalog.layout(object.getClass());
            for (int i = 0; i < layout.referenceCount(object); i++) {
                addRefilled(layout.reference(object, i));
            }
        }
    }

    void writeRoot(FieldSlot root, Object holder) throws StateException, IOException, ReflectiveOperationException {
        if (root.size > 0) {
            out.writeLong(root.bits(holder));
            return;
        }
        try {
            writeReference(root.get(holder));
        } catch (StateException e) {
            throw new StateException(e.getMessage() + ", in " + root);
        }
    }

    /** Writes the changes to what setup built, and then the contents of all objects. */
    void writeObjects() throws StateException, IOException, ReflectiveOperationException {
        out.writeLong(changed.cardinality());
        for (int number = changed.nextSetBit(0); number >= 0; number = changed.nextSetBit(number + 1)) {
            writeReference(setup.get(number));
        }
        for (int number = withContents.nextSetBit(0); number >= 0; number = withContents.nextSetBit(number + 1)) {
            Object object = numbers.get(number);
            ObjectLayout layout = catalog.layout(object.getClass());
            for (Object key : layout.hashKeys(object)) {
                keys.check(key);
            }
            layout.writePrimitives(object, out);
            for (int i = 0; i < layout.referenceCount(object); i++) {
                try {
                    writeReference(layout.reference(object, i));
                } catch (StateException e) {
                    throw new StateException(e.getMessage() + ", in " + layout.describe(i));
                }
            }
        }
    }

    /** Tells whether an object may have been copied before it was found to be a constant. Then all is written again. */
    boolean missedAConstant() {
        List<Object> found = catalog.found();
        return found.subList(constantsKnown, found.size()).stream().anyMatch(constant -> {
            int number = numbers.find(constant);
            return number >= 0 && withContents.get(number);
        });
    }

    private void addRefilled(@Nullable Object object) throws StateException {
        if (object == null || object instanceof String || bound.containsKey(object) || refilled.find(object) >= 0) {
            return;
        }
        ObjectLayout layout = catalog.layout(object.getClass());
        if (layout.savable && !SharedObjects.isBox(layout.type) && catalog.constant(object) == null) {
            refilled.add(object);
        }
    }

    private void writeReference(@Nullable Object object)
            throws StateException, IOException, ReflectiveOperationException {
        if (object == null) {
            write(ReferenceKind.NULL);
            return;
        }
        int number = numbers.find(object);
        if (number >= 0) {
            out.writeLong(~number);
            return;
        }
        number = numbers.add(object);
        if (!writeByName(object) && writeObject(object)) {
            withContents.set(number);
        }
    }

    private boolean writeByName(Object object) throws StateException, IOException, ReflectiveOperationException {
        String name = bound.get(object);
        if (name != null) {
            write(ReferenceKind.BOUND);
            out.writeString(name);
        } else if (object instanceof String text && SharedObjects.isInterned(text)) {
            write(ReferenceKind.INTERNED_STRING);
            out.writeString(text);
        } else if (object instanceof Class<?> type) {
            write(ReferenceKind.CLASS);
            writeClass(type);
        } else if (SharedObjects.isCachedBox(object)) {
            write(ReferenceKind.CACHED_BOX);
            writeClass(object.getClass());
            out.writeLong(SharedObjects.unbox(object));
        } else {
            name = catalog.layout(object.getClass()).savable ? null : SharedObjects.nameOf(object);
            if (name == null) {
                return false;
            }
            write(ReferenceKind.SHARED);
            out.writeString(name);
        }
        return true;
    }

    /** Tells whether the object's contents must follow. */
    private boolean writeObject(Object object) throws StateException, IOException, ReflectiveOperationException {
        ObjectLayout layout = catalog.layout(object.getClass());
        ClassCatalog.Constant constant = catalog.constant(object);
        if (constant != null && constant.ofJdk()) {
            return writeConstant(constant, object, false);
        } else if (refilled.find(object) >= 0) {
            throw new StateException("it holds the key or value that the reader refills");
        }
        int number = setup.find(object);
        if (!layout.savable && !(SavableClasses.isLogger(layout.type) && (number >= 0 || constant != null))) {
            throw new StateException("it holds a " + layout.type.getName());
        } else if (number >= 0) {
            int part = setup.partOf(number);
            write(ReferenceKind.FROM_SETUP);
            out.writeLong(part);
            out.writeLong(setup.parts().get(part).digest());
            out.writeLong(number - setup.parts().get(part).start());
            out.writeBoolean(changed.get(number));
            return changed.get(number);
        } else if (constant != null) {
            return writeConstant(constant, object, layout.savable);
        } else if (object instanceof String text) {
            write(ReferenceKind.STRING);
            out.writeString(text);
            return false;
        } else if (object instanceof Enum) {
            throw new StateException("it holds a " + layout.type.getName() + " that is in no field of that enum");
        }
        write(ReferenceKind.COPY);
        writeShape(object);
        return true;
    }

    private boolean writeConstant(ClassCatalog.Constant constant, Object object, boolean contents)
            throws StateException, IOException, ReflectiveOperationException {
        write(ReferenceKind.CONSTANT);
        writeClass(constant.slot().field.getDeclaringClass());
        out.writeString(constant.slot().field.getName());
        out.writeLong(constant.element());
        out.writeBoolean(contents);
        if (contents) {
            writeShape(object);
            if (object instanceof String text) {
                out.writeString(text);
                return false;
            }
        }
        return contents;
    }

    private void writeShape(Object object) throws StateException, IOException, ReflectiveOperationException {
        writeClass(object.getClass());
        if (object.getClass().isArray()) {
            out.writeLong(catalog.layout(object.getClass()).length(object));
        }
    }

    private void writeClass(Class<?> type) throws StateException, IOException, ReflectiveOperationException {
        Integer number = classNumbers.get(type);
        out.writeLong(number == null ? classNumbers.size() : number);
        if (number != null) {
            return;
        }
        classNumbers.put(type, classNumbers.size());
        boolean lambda = LambdaSite.isLambda(type);
        String name = lambda ? LambdaSite.hostName(type) : type.getName();
        Class<?> named = StateReader.load(name, loader);
        if (!lambda && named != type) {
            throw new StateException("it holds a " + name + " of another class loader");
        }
        out.writeString(name);
        out.writeLong(lambda ? LambdaSite.numberOf(type, named) : -1);
        out.writeLong(catalog.layout(type).signature());
    }

    /** The same jar reads the state, so the order of the kinds is no stored format. */
    @SuppressWarnings("EnumOrdinal")
    private void write(ReferenceKind kind) throws StateException {
        out.writeLong(kind.ordinal());
    }
}
