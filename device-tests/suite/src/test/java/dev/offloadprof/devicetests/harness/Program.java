package dev.offloadprof.devicetests.harness;

import java.io.Serializable;

/** The application of a test. It is serialised to another JVM, so it captures only plain values. */
public interface Program extends Serializable {
  void run(Session session) throws Exception;
}
