package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.testing.Command;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Scanner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Headless Chromium, driven through its debugging pipe. It opens files and no socket. */
final class Browser implements AutoCloseable {
  private final Process process;
  private final Scanner messages;
  private final Path log;
  private final List<String> events = new ArrayList<>();
  private String session = "";
  private int lastId;

  Browser(Path folder) throws IOException {
    log = folder.resolve("chromium.log");
    // Chromium reads commands from descriptor 3, and answers on descriptor 4.
    Command command =
        Command.of("sh", "-c", "exec \"$@\" 3<&0 4>&1 </dev/null >\"$0\" 2>&1", log)
            .with(System.getenv().getOrDefault("OFFLOADPROF_CHROMIUM", "chromium"))
            .with("--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-quic")
            .with("--no-first-run", "--disable-background-networking", "--disable-sync")
            .with("--disable-features=BackForwardCache")
            .with("--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND")
            .with("--hide-scrollbars", "--user-data-dir=" + folder.resolve("chromium"));
    if (System.getProperty("user.name").equals("root")) {
      command.with("--no-sandbox");
    }
    process = command.with("about:blank").start();
    messages = new Scanner(process.getInputStream(), UTF_8).useDelimiter("\0");
    String target = field("targetId", send("Target.createTarget", "'url':'about:blank'"));
    String attached = send("Target.attachToTarget", "'flatten':true,'targetId':'" + target + "'");
    session = ",'sessionId':'" + field("sessionId", attached) + "'";
    for (String domain : List.of("Page", "Runtime", "Log", "Network")) {
      send(domain + ".enable", "");
    }
    resize(1280, 900);
  }

  void resize(int width, int height) throws IOException {
    send(
        "Emulation.setDeviceMetricsOverride",
        "'deviceScaleFactor':1,'mobile':false,'width':" + width + ",'height':" + height);
  }

  /** Also if it is open already, or differs from the open one only in its fragment. */
  void open(Path page) throws IOException {
    open(page, "");
  }

  void open(Path page, String fragment) throws IOException {
    events.clear();
    send("Page.navigate", "'url':'about:blank'");
    awaitLoad();
    events.clear();
    send("Page.navigate", "'url':'" + page.toUri() + fragment + "'");
    awaitLoad();
  }

  void reload() throws IOException {
    events.clear();
    send("Page.reload", "");
    awaitLoad();
  }

  void back() throws IOException {
    events.clear();
    evaluate("setTimeout(() => history.back()); 0");
    awaitLoad();
  }

  /** A letter, "Tab" or "Enter". */
  void press(String key) throws IOException {
    int code = key.equals("Tab") ? 9 : key.equals("Enter") ? 13 : key.charAt(0) - 'a' + 'A';
    for (String type : List.of("rawKeyDown", "keyUp")) {
      send(
          "Input.dispatchKeyEvent",
          "'type':'%s','key':'%s','windowsVirtualKeyCode':%d".formatted(type, key, code));
    }
  }

  /** With the mouse, so that it fails if something else lies on top. */
  void click(String selector) throws IOException {
    String centre =
        evaluate(
            """
            const target = document.querySelector(`%s`);
            target.scrollIntoView({block: 'nearest'});
            const box = target.getBoundingClientRect();
            `'x':${box.x + box.width / 2},'y':${box.y + box.height / 2}`
            """
                .formatted(selector));
    for (String type : List.of("mousePressed", "mouseReleased")) {
      send(
          "Input.dispatchMouseEvent",
          "'type':'" + type + "','button':'left','clickCount':1," + centre);
    }
  }

  /** Replaces the text of an input. */
  void type(String selector, String text) throws IOException {
    evaluate(
        "const input = document.querySelector(`" + selector + "`); input.focus(); input.select()");
    send("Input.insertText", "'text':'" + text + "'");
  }

  /** Whether it is within the window, and nothing lies on top of its first line. */
  boolean isInView(String selector) throws IOException {
    return Boolean.parseBoolean(
        evaluate(
            """
            const element = document.querySelector(`%s`);
            const box = element.getBoundingClientRect();
            element.contains(document.elementFromPoint(box.x + box.width / 2, box.y + 8))
            """
                .formatted(selector)));
  }

  /** Waits until the page has been drawn, with whatever that makes it lay out. */
  void settle() throws IOException {
    send(
        "Runtime.evaluate",
        "'awaitPromise':true,'expression':'new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))'");
  }

  /** Follows the first link that the selector finds. */
  void follow(String selector) throws IOException {
    events.clear();
    evaluate("document.querySelector(`" + selector + "`).click()");
    awaitLoad();
  }

  void colourScheme(String scheme) throws IOException {
    send(
        "Emulation.setEmulatedMedia",
        "'features':[{'name':'prefers-color-scheme','value':'" + scheme + "'}]");
  }

  void greyscale(boolean on) throws IOException {
    send("Emulation.setEmulatedVisionDeficiency", on ? "'type':'achromatopsia'" : "'type':'none'");
  }

  /** The value of an ASCII script, as text. */
  String evaluate(String script) throws IOException {
    String encoded = Base64.getEncoder().encodeToString(script.getBytes(UTF_8));
    String expression = "encodeURIComponent(eval(atob(`" + encoded + "`)))";
    String answer = send("Runtime.evaluate", "'expression':'" + expression + "'");
    return URLDecoder.decode(field("value", answer), UTF_8);
  }

  /** The visible text of each visible element that the selector finds. */
  List<String> texts(String selector) throws IOException {
    String joined =
        evaluate(
            "[...document.querySelectorAll(`"
                + selector
                + "`)].filter(e => e.checkVisibility())"
                + ".map(e => e.innerText.replace(/\\s+/g, ' ').trim() + '\\n').join('')");
    return joined.lines().toList();
  }

  void screenshot(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    String answer = send("Page.captureScreenshot", "'captureBeyondViewport':true");
    Files.write(file, Base64.getDecoder().decode(field("data", answer)));
  }

  /** Script errors, failed loads and requests for anything remote, since the page was opened. */
  List<String> problems() {
    return events.stream()
        .filter(
            event ->
                event.contains("\"Runtime.exceptionThrown\"")
                    || event.contains("\"Log.entryAdded\"")
                    || (event.contains("\"Network.requestWillBeSent\"")
                        && !field("url", event).matches("(file|data):.*")))
        .toList();
  }

  private void awaitLoad() throws IOException {
    while (events.stream().noneMatch(event -> event.contains("\"Page.loadEventFired\""))) {
      events.add(receive());
    }
  }

  /** The parameters are JSON with single quotes. */
  private String send(String method, String parameters) throws IOException {
    String message =
        "{'id':%d,'method':'%s','params':{%s}%s}\0"
            .formatted(++lastId, method, parameters, session);
    process.getOutputStream().write(message.replace('\'', '"').getBytes(UTF_8));
    process.getOutputStream().flush();
    while (true) {
      String answer = receive();
      if (!answer.startsWith("{\"id\":" + lastId + ",")) {
        events.add(answer);
      } else if (answer.contains("\"error\":{") || answer.contains("\"exceptionDetails\"")) {
        throw new AssertionError(method + " failed: " + answer);
      } else {
        return answer;
      }
    }
  }

  private String receive() throws IOException {
    if (!messages.hasNext()) {
      throw new AssertionError(
          "Chromium ended. Install it, or name it in OFFLOADPROF_CHROMIUM.\n"
              + Files.readString(log));
    }
    return messages.next();
  }

  private static String field(String name, String json) {
    Matcher value = Pattern.compile('"' + name + "\":\"([^\"]*)\"").matcher(json);
    if (!value.find()) {
      throw new AssertionError("no " + name + " in " + json);
    }
    return value.group(1);
  }

  /** Chromium ends when its pipe closes. */
  @Override
  public void close() throws IOException {
    List<ProcessHandle> children = process.descendants().toList();
    process.getOutputStream().close();
    try {
      if (!process.waitFor(Duration.ofSeconds(30))) {
        process.destroyForcibly();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    children.forEach(ProcessHandle::destroyForcibly);
  }
}
