package dev.offloadprof.codeobject.internal.code;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.target.Target;

/** A code object that knows which devices it runs on. */
public interface TargetedCodeObject extends CodeObject {
  Platform platform();

  Target target();
}
