package dev.offloadprof.internal.rewrite;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.internal.Log;
import dev.offloadprof.internal.TaskThread;
import dev.offloadprof.internal.gpu.LoadHooks.Event;
import dev.offloadprof.internal.output.RunStatus;
import dev.offloadprof.internal.output.UncountedOutput;
import dev.offloadprof.internal.settings.Settings;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;

/**
 * Decodes and answers the requests that requests.h describes. They are served in order on a thread
 * of their own, since a large module takes seconds, and other hooks must not wait for that.
 */
public final class Requests {
  private static final byte[] NOTHING = new byte[0];

  private final Executor thread = new TaskThread("offloadprof-rewrite");
  private final RunStatus status;
  private final BuiltCode built = new BuiltCode();
  private final Instrumenter instrumenter;
  private final HiprtcRebuilder hiprtc;
  private final Log log;

  public Requests(Settings settings, RunStatus status, Log log) {
    this.log = log;
    this.status = status;
    UncountedOutput uncounted = new UncountedOutput(settings, status, log);
    this.instrumenter = new Instrumenter(settings, built, uncounted, log);
    this.hiprtc = new HiprtcRebuilder(settings, uncounted, log);
  }

  public void submit(Event.Request request) {
    thread.execute(
        () -> {
          byte[] reply = NOTHING;
          try {
            reply = replyTo(request.text(), request.bytes()).orElse(NOTHING);
          } catch (RuntimeException | Error e) {
            log.bug(e);
          } finally {
            request.reply().accept(reply);
          }
        });
  }

  private Optional<byte[]> replyTo(String text, byte[] bytes) {
    List<String> lines = text.lines().toList();
    String[] verbAndRest = lines.get(0).strip().split(" ", 2);
    String rest = verbAndRest.length > 1 ? verbAndRest[1] : "";
    List<String> devices = List.of(rest.split(" ", -1));
    switch (verbAndRest[0]) {
      case "kernels" -> {
        return instrumenter
            .kernelsOf(bytes, devices)
            .map(names -> (String.join("\n", names) + "\n").getBytes(UTF_8));
      }
      case "rewrite" -> {
        List<KernelUsage> usage = lines.stream().skip(1).map(KernelUsage::parse).toList();
        return instrumenter.rewrite(bytes, devices, usage);
      }
      case "refused" -> instrumenter.giveUp(bytes, rest);
      case "compiled" -> compiled(split(bytes));
      case "linked" -> built.addLinked(split(bytes).get(0), split(bytes).get(1));
      case "hiprtc" -> hiprtc.note(rest.split(" ", 2)[0], rest.split(" ", 2)[1], split(bytes));
      case "rebuild" -> {
        return hiprtc.rebuild(bytes);
      }
      case "not_loaded" -> hiprtc.notLoaded(bytes);
      case "notice" -> status.sawPlainCode();
      default -> throw new IllegalArgumentException("Unknown request: " + text);
    }
    return Optional.empty();
  }

  private void compiled(List<byte[]> parts) {
    Map<String, byte[]> sources = new LinkedHashMap<>();
    for (int name = 3; name < parts.size(); name += 2) {
      sources.put(new String(parts.get(name), UTF_8), parts.get(name + 1));
    }
    built.addCompiled(parts.get(0), parts.get(1), parts.get(2), sources);
  }

  private static List<byte[]> split(byte[] joined) {
    ByteBuffer rest = ByteBuffer.wrap(joined).order(ByteOrder.nativeOrder());
    List<byte[]> parts = new ArrayList<>();
    while (rest.hasRemaining()) {
      byte[] part = new byte[(int) rest.getLong()];
      rest.get(part);
      parts.add(part);
    }
    return parts;
  }
}
