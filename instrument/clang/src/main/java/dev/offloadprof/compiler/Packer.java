package dev.offloadprof.compiler;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Makes one image, in {@code folder}, of the code for each architecture. */
record Packer(Clang clang, Sdk sdk, UserFlags user, Path folder) {
  /** Takes an AMD code object or PTX for each architecture. */
  Path pack(ImageKind kind, Map<String, Path> code) throws IOException {
    Map.Entry<String, Path> first = code.entrySet().iterator().next();
    return switch (kind) {
      case AMD_CODE_OBJECT, PTX -> first.getValue();
      case AMD_BUNDLE -> bundle(code);
      case CUBIN -> assemble(first.getKey(), first.getValue());
      case FAT_BINARY -> fatBinary(code);
    };
  }

  private Path bundle(Map<String, Path> code) throws IOException {
    Path bundle = folder.resolve("bundle");
    StringBuilder targets = new StringBuilder("-targets=host-x86_64-unknown-linux-gnu");
    for (String name : code.keySet()) {
      targets.append(",hipv4-" + Vendor.AMD.triple + "--" + name);
    }
    clang.runTool(
        "clang-offload-bundler",
        "bundle the code objects",
        List.of("-type=o", "-bundle-align=4096", targets, "-output=" + bundle),
        user.has("--offload-compress") ? List.of("-compress") : List.of(),
        "-input=" + Files.createFile(folder.resolve("host")),
        code.values().stream().map(image -> "-input=" + image).toList());
    return bundle;
  }

  private Path assemble(String architecture, Path ptx) throws IOException {
    Path cubin = folder.resolve(architecture + ".cubin");
    clang.runProgram(
        sdk.cudaTool("ptxas"),
        "assemble the kernels for " + architecture,
        List.of("-arch=" + architecture, user.assembler(), ptx, "-o", cubin));
    return cubin;
  }

  /** As nvcc's {@code -arch} does, with the PTX too, which newer GPUs can run. */
  private Path fatBinary(Map<String, Path> code) throws IOException {
    Path fatBinary = folder.resolve("fatbin");
    List<String> images = new ArrayList<>();
    for (Map.Entry<String, Path> ptx : code.entrySet()) {
      String image = "--image3=kind=%s,sm=" + ptx.getKey().substring("sm_".length()) + ",file=%s";
      images.add(image.formatted("elf", assemble(ptx.getKey(), ptx.getValue())));
      images.add(image.formatted("ptx", ptx.getValue()));
    }
    clang.runProgram(
        sdk.cudaTool("fatbinary"),
        "pack the kernels",
        List.of("-64", "--create=" + fatBinary, "--compress=" + user.has("--offload-compress")),
        images);
    return fatBinary;
  }
}
