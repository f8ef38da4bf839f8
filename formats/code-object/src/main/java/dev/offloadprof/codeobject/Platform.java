package dev.offloadprof.codeobject;

/** What runs the code in an image. */
public enum Platform {
  HIP,
  CUDA,
  /** A CPU: the image is an ordinary ELF file, of which only the coverage mapping is read. */
  HOST
}
