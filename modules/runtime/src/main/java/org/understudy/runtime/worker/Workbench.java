package org.understudy.runtime.worker;

import java.util.function.Consumer;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.understudy.runtime.protocol.Report;
import org.understudy.runtime.store.CheckpointStore;

/** What all work in one worker shares. */
record Workbench(
        TaskEnvironment environment,
        TaskUmbilicalProtocol umbilical,
        Consumer<Report> master,
        CheckpointStore store,
        Saver saver,
        LocalPieces pieces,
        SortBufferSize sortBuffer,
        HeldPartition partition) {}
