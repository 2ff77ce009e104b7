package org.understudy.sandbox.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GutenbergTest {
    private static final String FIRST_PAGE = "/robot/harvest?filetypes[]=txt";
    private static final String SECOND_PAGE = "/robot/harvest?offset=2&filetypes[]=txt";

    private final Map<String, byte[]> site = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final List<Duration> sleeps = new ArrayList<>();
    private HttpServer server;

    @TempDir
    Path folder;

    @BeforeEach
    void serve() throws IOException {
        site.put(FIRST_PAGE, page("/1/11.zip", "/1/11-8.zip", "/1/12.zip", "harvest?offset=2&amp;filetypes[]=txt"));
        site.put(SECOND_PAGE, page("/1/13-0.zip", "/1/14.zip"));
        site.put("/1/11.zip", zip("11.txt", "eleven"));
        site.put("/1/12.zip", zip("12.pdf", "no text"));
        site.put("/1/13-0.zip", zip("../13-0.txt", "thirteen"));
        site.put("/1/14.zip", zip("14.txt", "fourteen"));
        server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
        server.createContext("/", exchange -> {
            String target = exchange.getRequestURI().toString();
            requests.add(target);
            exchange.sendResponseHeaders(site.containsKey(target) ? 200 : 403, 0);
            exchange.getResponseBody().write(site.getOrDefault(target, new byte[0]));
            exchange.close();
        });
        server.start();
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    @Test
    void takesEachBookOnceAndWaitsBetweenRequests() throws IOException {
        assertThat(download(2).files()).map(Files::readString).containsExactly("eleven", "thirteen");
        assertThat(requests).containsExactly(FIRST_PAGE, "/1/11.zip", "/1/12.zip", SECOND_PAGE, "/1/13-0.zip");
        assertThat(sleeps).hasSize(4).containsOnly(Duration.ofSeconds(2));
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("11.txt", "13.txt");
    }

    @Test
    void doesNotFetchABookThatItHas() throws IOException {
        download(1);
        requests.clear();
        assertThat(download(1).files()).map(Files::readString).containsExactly("eleven");
        assertThat(requests).containsExactly(FIRST_PAGE);
    }

    @Test
    void stopsAtTheFirstRefusal() {
        site.remove("/1/11.zip");
        assertThatThrownBy(() -> download(2)).hasMessageContaining("11.zip answered with HTTP status 403");
        assertThat(requests).containsExactly(FIRST_PAGE, "/1/11.zip");
    }

    @Test
    void saysSoWhenTheListRunsOut() {
        assertThatThrownBy(() -> download(4)).hasMessageContaining("lists only 3 books");
    }

    private Corpus download(int books) throws IOException {
        URI harvest = URI.create("http://127.0.0.1:" + server.getAddress().getPort() + FIRST_PAGE);
        return new Gutenberg(harvest, sleeps::add).download(books, folder);
    }

    private static byte[] page(String... links) {
        StringBuilder html = new StringBuilder();
        for (String link : links) {
            html.append("<p><a href=\"" + link + "\">link</a></p>\n");
        }
        return html.toString().getBytes(UTF_8);
    }

    private static byte[] zip(String name, String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(new ZipEntry(name));
            zip.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
