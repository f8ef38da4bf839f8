package dev.offloadprof.nativelib;

import static java.lang.foreign.MemoryLayout.PathElement.groupElement;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A {@code struct offloadprof_event}. */
record EventStruct(MemorySegment memory) {
  static final StructLayout LAYOUT =
      MemoryLayout.structLayout(
          JAVA_INT.withName("kind"),
          JAVA_INT.withName("runtime"),
          JAVA_LONG.withName("id"),
          JAVA_LONG.withName("image"),
          JAVA_LONG.withName("image_size"),
          JAVA_LONG.withName("owner"),
          JAVA_LONG.withName("handle"),
          JAVA_LONG.withName("load_delta"),
          JAVA_LONG.withName("text"));

  /** Copies everything out of native memory. The numbers are {@code offloadprof_event_kind}. */
  HookEvent decode() {
    long id = word("id");
    int kind = integer("kind");
    return switch (kind) {
      case 1 ->
          new HookEvent.Loaded(
              id, runtime(), image(), word("owner"), word("handle"), word("load_delta"));
      case 2 -> new HookEvent.Unloaded(id);
      case 3 -> shadow();
      case 4 -> new HookEvent.Collect(id);
      case 5 -> new HookEvent.Exit();
      case 6 -> new HookEvent.Note(text());
      case 7 ->
          new HookEvent.ModuleRegistered(id, word("handle"), word("image"), (int) word("owner"));
      case 8 -> new HookEvent.ModuleClosing(id, word("handle"));
      case 9 -> new HookEvent.Inspect(id, image());
      case 10 -> new HookEvent.Request(id, text(), image());
      default -> throw new IllegalStateException("Unknown native event " + kind);
    };
  }

  private HookEvent shadow() {
    try {
      return new HookEvent.Shadow(Path.of(text()));
    } catch (InvalidPathException e) {
      return new HookEvent.Note("The locale cannot spell the path of the library " + text());
    }
  }

  private HookedRuntime runtime() {
    return integer("runtime") == HookedRuntime.HSA.bit ? HookedRuntime.HSA : HookedRuntime.CUDA;
  }

  private byte[] image() {
    return MemorySegment.ofAddress(word("image"))
        .reinterpret(word("image_size"))
        .toArray(JAVA_BYTE);
  }

  private String text() {
    return MemorySegment.ofAddress(word("text")).reinterpret(Long.MAX_VALUE).getString(0);
  }

  private int integer(String field) {
    return memory.get(JAVA_INT, LAYOUT.byteOffset(groupElement(field)));
  }

  private long word(String field) {
    return memory.get(JAVA_LONG, LAYOUT.byteOffset(groupElement(field)));
  }
}
