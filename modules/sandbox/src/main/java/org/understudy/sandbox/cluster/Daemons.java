package org.understudy.sandbox.cluster;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hdfs.server.datanode.DataNode;
import org.apache.hadoop.hdfs.server.namenode.NameNode;
import org.apache.hadoop.mapreduce.v2.hs.JobHistoryServer;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.ResourceManager;
import org.apache.zookeeper.server.ZooKeeperServerMain;
import org.understudy.sandbox.Await;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.cluster.Layout.Service;

/** Starts Hadoop's daemons, one process each, and waits for them. */
final class Daemons {
    static final String DAEMON_VARIABLE = "UNDERSTUDY_DAEMON";
    static final Duration START_LIMIT = Duration.ofMinutes(5);

    private final Layout layout;
    private final MarkedProcesses processes;
    private final List<RunningCommand> starting = new ArrayList<>();

    Daemons(Layout layout, MarkedProcesses processes) {
        this.layout = layout;
        this.processes = processes;
    }

    void formatAndStartNameNode() throws IOException {
        launch(NameNode.class, Home.FORMAT_ARGUMENTS.toArray(String[]::new))
                .await()
                .requireSuccess();
        starting.add(launch(NameNode.class));
    }

    void startResourceManager() throws IOException {
        starting.add(launch(ResourceManager.class));
    }

    void startHistoryServer() throws IOException {
        starting.add(launch(JobHistoryServer.class));
    }

    void startZooKeeper() throws IOException {
        Path configuration = layout.home()
                .writeZooKeeperConfiguration(layout.spec().daemonAddress(), layout.port(Service.ZOOKEEPER));
        starting.add(launch(ZooKeeperServerMain.class, configuration.toString()));
    }

    void startOn(String node, Class<?> daemon) throws IOException {
        starting.add(launchOn(node, daemon));
    }

    /** Waits for the command to succeed. */
    void runOn(String node, Class<?> main, String... arguments) throws IOException {
        launchOn(node, main, arguments).await().requireSuccess();
    }

    private RunningCommand launchOn(String node, Class<?> daemon, String... arguments) throws IOException {
        Map<String, String> environment = new HashMap<>(layout.spec().environmentOf(node));
        environment.put(Node.NAME_VARIABLE, node);
        String name = node + "-" + daemon.getSimpleName();
        return launch(name, daemon, layout.configurationFolder(node), environment, List.of(arguments));
    }

    void startDataNodes() throws IOException {
        for (String node : layout.spec().dataNodes()) {
            startOn(node, DataNode.class);
        }
    }

    void startNodeManagers() throws IOException {
        for (String node : layout.spec().nodeManagers()) {
            startOn(node, NodeManager.class);
        }
    }

    void awaitListening(Service service) throws IOException {
        awaitListening(layout.spec().daemonAddress(), layout.port(service));
    }

    void awaitListening(String address, int port) throws IOException {
        await("a daemon to listen on " + address + ":" + port, () -> {
            try (Socket socket = new Socket(address, port)) {
                return socket.isConnected();
            } catch (ConnectException notYet) {
                return false;
            }
        });
    }

    /** Gives up as soon as a daemon dies. */
    void await(String what, Await.Condition condition) throws IOException {
        Await.until(what, START_LIMIT, () -> {
            for (RunningCommand daemon : starting) {
                if (!daemon.process().isAlive()) {
                    daemon.await().requireSuccess();
                    throw new SandboxException("A daemon stopped while starting; see " + daemon.log());
                }
            }
            return condition.holds();
        });
    }

    private RunningCommand launch(Class<?> daemon, String... arguments) throws IOException {
        return launch(daemon.getSimpleName(), daemon, layout.configurationFolder(), Map.of(), List.of(arguments));
    }

    private RunningCommand launch(
            String name, Class<?> daemon, Path configuration, Map<String, String> environment, List<String> arguments)
            throws IOException {
        List<String> options = new ArrayList<>(ClassArchive.daemonOptions(layout.temporaryFolder(), name));
        // ZooKeeper takes these from system properties alone.
        layout.spec().settings().entrySet().stream()
                .filter(setting -> setting.getKey().startsWith("znode."))
                .forEach(setting -> options.add("-D" + setting.getKey() + "=" + setting.getValue()));
        ProcessBuilder builder = layout.home().daemon(daemon, configuration, options, arguments);
        String node = environment.get(Node.NAME_VARIABLE);
        if (node != null && layout.spec().isolated()) {
            builder.command().addAll(0, new Network(layout.spec(), processes).entering(node));
        }
        // A session of its own keeps the terminal's signals away, so that the cluster can outlive `cluster up`.
        builder.command().add(0, "setsid");
        builder.environment().putAll(environment);
        builder.environment().put(DAEMON_VARIABLE, daemon.getSimpleName());
        return RunningCommand.start(builder, layout.logs().resolve(name + ".log"), processes);
    }
}
