package org.understudy.runtime.hadoop;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.jspecify.annotations.Nullable;

/**
 * Every member of Hadoop that we reach by name, through reflection or in a proxy. The code that uses a member names its
 * constant, and {@link HadoopCompatibility} checks each constant that such code names.
 *
 * <p>A constant gives the class under {@code org/apache/hadoop/}, the member's name and its JVM descriptor, in which a
 * tilde stands for {@code Lorg/apache/hadoop/}. A use that fails throws {@link IllegalStateException}.
 */
enum HiddenMember {
    MASTER_MAIN_STARTED("mapreduce/v2/app/MRAppMaster", "mainStarted", "Z"),
    MASTER_SPILL_KEY("mapreduce/v2/app/MRAppMaster", "encryptedSpillKey", "[B"),
    NEW_SHUTDOWN_HOOK(
            "mapreduce/v2/app/MRAppMaster$MRAppMasterShutdownHook", "<init>", "(~mapreduce/v2/app/MRAppMaster;)V"),
    JOB_COUNTERS("mapreduce/v2/app/job/impl/JobImpl", "jobCounters", "~mapreduce/Counters;"),
    JOB_CREDENTIALS("mapreduce/v2/app/job/impl/JobImpl", "jobCredentials", "~security/Credentials;"),
    JOB_TOKEN("mapreduce/v2/app/job/impl/JobImpl", "jobToken", "~security/token/Token;"),
    CREATE_LAUNCH_CONTEXT(
            "mapreduce/v2/app/job/impl/TaskAttemptImpl",
            "createContainerLaunchContext",
            "(Ljava/util/Map;~conf/Configuration;~security/token/Token;~mapred/Task;~mapred/JobID;"
                    + "~mapred/WrappedJvmID;~mapreduce/v2/app/TaskAttemptListener;"
                    + "~security/Credentials;)~yarn/api/records/ContainerLaunchContext;"),

    TASK_OUTPUT_FILES("mapred/Task", "mapOutputFile", "~mapred/MapOutputFile;"),
    TASK_COUNTERS("mapred/Task", "getCounters", "()~mapred/Counters;"),
    TASK_UPDATE_COUNTERS("mapred/Task", "updateCounters", "()V"),
    TASK_IS_COMMIT_REQUIRED("mapred/Task", "isCommitRequired", "()Z"),
    TASK_CLEANUP("mapred/Task", "taskCleanup", "(~mapred/TaskUmbilicalProtocol;)V"),
    SET_SHUFFLE_FINISH_TIME("mapred/TaskStatus", "setShuffleFinishTime", "(J)V"),
    SET_SORT_FINISH_TIME("mapred/TaskStatus", "setSortFinishTime", "(J)V"),

    STATUS_UPDATE(
            "mapred/TaskUmbilicalProtocol",
            "statusUpdate",
            "(~mapred/TaskAttemptID;~mapred/TaskStatus;)~mapred/AMFeedback;"),
    MAP_COMPLETION_EVENTS(
            "mapred/TaskUmbilicalProtocol",
            "getMapCompletionEvents",
            "(~mapred/JobID;II~mapred/TaskAttemptID;)~mapred/MapTaskCompletionEventsUpdate;"),
    DIAGNOSTICS("mapred/TaskUmbilicalProtocol", "reportDiagnosticInfo", "(~mapred/TaskAttemptID;Ljava/lang/String;)V"),
    FATAL_ERROR("mapred/TaskUmbilicalProtocol", "fatalError", "(~mapred/TaskAttemptID;Ljava/lang/String;Z)V"),
    FS_ERROR("mapred/TaskUmbilicalProtocol", "fsError", "(~mapred/TaskAttemptID;Ljava/lang/String;)V"),
    COMMIT_PENDING("mapred/TaskUmbilicalProtocol", "commitPending", "(~mapred/TaskAttemptID;~mapred/TaskStatus;)V"),
    CAN_COMMIT("mapred/TaskUmbilicalProtocol", "canCommit", "(~mapred/TaskAttemptID;)Z"),
    DONE("mapred/TaskUmbilicalProtocol", "done", "(~mapred/TaskAttemptID;)V"),

    SORT_COMPARATOR("mapred/MapTask$MapOutputBuffer", "comparator", "~io/RawComparator;"),
    SORT_DATA("mapred/MapTask$MapOutputBuffer", "kvbuffer", "[B"),
    SORT_INDEX("mapred/MapTask$MapOutputBuffer", "kvmeta", "Ljava/nio/IntBuffer;"),
    SORT_CAPACITY("mapred/MapTask$MapOutputBuffer", "maxRec", "I"),
    SORT_PARTITIONS("mapred/MapTask$MapOutputBuffer", "partitions", "I"),
    SORT_KEY_SERIALIZER("mapred/MapTask$MapOutputBuffer", "keySerializer", "~io/serializer/Serializer;"),
    SORT_VALUE_SERIALIZER("mapred/MapTask$MapOutputBuffer", "valSerializer", "~io/serializer/Serializer;"),
    SORT_CODEC("mapred/MapTask$MapOutputBuffer", "codec", "~io/compress/CompressionCodec;"),
    SORT_STREAM("mapred/MapTask$MapOutputBuffer", "bb", "~mapred/MapTask$MapOutputBuffer$BlockingBuffer;"),
    SORT_SPILL_THREAD("mapred/MapTask$MapOutputBuffer", "spillThread", "~mapred/MapTask$MapOutputBuffer$SpillThread;"),
    SORT_ENTRY_SIZE("mapred/MapTask$MapOutputBuffer", "NMETA", "I"),
    SORT_KEY_START("mapred/MapTask$MapOutputBuffer", "KEYSTART", "I"),
    SORT_VALUE_START("mapred/MapTask$MapOutputBuffer", "VALSTART", "I"),
    SORT_PARTITION("mapred/MapTask$MapOutputBuffer", "PARTITION", "I"),

    CLIENT_PROVIDERS("mapreduce/Cluster", "frameworkLoader", "Ljava/lang/Iterable;"),
    NEW_LOCAL_CACHE("mapred/LocalDistributedCacheManager", "<init>", "()V"),
    LOCAL_CACHE_SETUP("mapred/LocalDistributedCacheManager", "setup", "(~mapred/JobConf;~mapred/JobID;)V"),
    LOCAL_CACHE_LOADER(
            "mapred/LocalDistributedCacheManager",
            "makeClassLoader",
            "(Ljava/lang/ClassLoader;)Ljava/lang/ClassLoader;"),

    VIEW_OF_HDFS("hdfs/ViewDistributedFileSystem", "vfs", "~fs/viewfs/ViewFileSystemOverloadScheme;"),
    MOUNT_TABLE("fs/viewfs/ViewFileSystem", "fsState", "~fs/viewfs/InodeTree;"),
    RESOLVE_MOUNT("fs/viewfs/InodeTree", "resolve", "(Ljava/lang/String;Z)~fs/viewfs/InodeTree$ResolveResult;"),
    MOUNT_TARGET("fs/viewfs/InodeTree$ResolveResult", "targetFileSystem", "Ljava/lang/Object;"),
    PATH_IN_MOUNT("fs/viewfs/InodeTree$ResolveResult", "remainingPath", "~fs/Path;"),

    HDFS_NAME_NODE("hdfs/DFSClient", "namenode", "~hdfs/protocol/ClientProtocol;"),
    HDFS_SOCKET_FACTORY("hdfs/DFSClient", "socketFactory", "Ljavax/net/SocketFactory;"),
    HDFS_OPEN_WRITES("hdfs/DFSClient", "filesBeingWritten", "Ljava/util/Map;"),
    HDFS_REPLACE_POLICY(
            "hdfs/DFSClient", "dtpReplaceDatanodeOnFailure", "~hdfs/protocol/datatransfer/ReplaceDatanodeOnFailure;"),
    HDFS_STREAMER("hdfs/DFSOutputStream", "streamer", "~hdfs/DataStreamer;"),
    STREAMER_SOCKET("hdfs/DataStreamer", "s", "Ljava/net/Socket;"),
    STREAMER_PIPELINE("hdfs/DataStreamer", "nodes", "[~hdfs/protocol/DatanodeInfo;"),
    STREAMER_STORAGE_TYPES("hdfs/DataStreamer", "storageTypes", "[~fs/StorageType;"),
    STREAMER_STORAGE_IDS("hdfs/DataStreamer", "storageIDs", "[Ljava/lang/String;"),
    STREAMER_ERROR_STATE("hdfs/DataStreamer", "errorState", "~hdfs/DataStreamer$ErrorState;"),
    SET_BAD_NODE_INDEX("hdfs/DataStreamer$ErrorState", "setBadNodeIndex", "(I)V"),
    GET_BLOCK_LOCATIONS(
            "hdfs/protocol/ClientProtocol", "getBlockLocations", "(Ljava/lang/String;JJ)~hdfs/protocol/LocatedBlocks;"),
    ADD_BLOCK(
            "hdfs/protocol/ClientProtocol",
            "addBlock",
            "(Ljava/lang/String;Ljava/lang/String;~hdfs/protocol/ExtendedBlock;[~hdfs/protocol/DatanodeInfo;"
                    + "J[Ljava/lang/String;Ljava/util/EnumSet;)~hdfs/protocol/LocatedBlock;"),
    GET_ADDITIONAL_DATANODE(
            "hdfs/protocol/ClientProtocol",
            "getAdditionalDatanode",
            "(Ljava/lang/String;J~hdfs/protocol/ExtendedBlock;[~hdfs/protocol/DatanodeInfo;[Ljava/lang/String;"
                    + "[~hdfs/protocol/DatanodeInfo;ILjava/lang/String;)~hdfs/protocol/LocatedBlock;");

    final String owner;
    final String memberName;
    final String descriptor;

    HiddenMember(String owner, String memberName, String descriptor) {
        this.owner = "org/apache/hadoop/" + owner;
        this.memberName = memberName;
        this.descriptor = descriptor.replace("~", "Lorg/apache/hadoop/");
    }

    /** Tells whether a proxy was called with this method. */
    boolean is(Method called) {
        return called.getName().equals(memberName);
    }

    /** Reads the field. */
    Object get(Object target) {
        try {
            return FieldUtils.getField(ownerClass(), memberName, true).get(target);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw failure(e);
        }
    }

    /** Writes the field. The target of a static field is null. */
    void set(@Nullable Object target, Object value) {
        try {
            FieldUtils.getField(ownerClass(), memberName, true).set(target, value);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw failure(e);
        }
    }

    /** Calls the method or constructor. The target of a static method or a constructor is null. */
    Object call(@Nullable Object target, Object... arguments) {
        try {
            Class<?> type = ownerClass();
            Class<?>[] parameters = MethodType.fromMethodDescriptorString(descriptor, type.getClassLoader())
                    .parameterArray();
            if (memberName.equals("<init>")) {
                Constructor<?> constructor = type.getDeclaredConstructor(parameters);
                constructor.setAccessible(true);
                return constructor.newInstance(arguments);
            }
            Method method = MethodUtils.getMatchingMethod(type, memberName, parameters);
            method.setAccessible(true);
            return method.invoke(target, arguments);
        } catch (ReflectiveOperationException | RuntimeException e) {
            throw failure(e);
        }
    }

    private Class<?> ownerClass() throws ClassNotFoundException {
        return Class.forName(owner.replace('/', '.'));
    }

    private IllegalStateException failure(Exception cause) {
        return new IllegalStateException(
                "Hadoop's " + owner + "." + memberName + " failed or cannot be reached", cause);
    }
}
