package dev.offloadprof.compiler;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** What is written, as the output's name and the architectures decide. */
enum ImageKind {
  AMD_BUNDLE,
  AMD_CODE_OBJECT,
  PTX,
  CUBIN,
  FAT_BINARY;

  /** Names that promise host code or IR. */
  private static final List<String> NO_IMAGE = List.of("o", "a", "so", "bc", "ll");

  static ImageKind of(Path output, CompileRequest request) throws CompileException {
    String name = String.valueOf(output.getFileName()).toLowerCase(Locale.ROOT);
    String extension = name.contains(".") ? name.substring(name.lastIndexOf('.') + 1) : "";
    Vendor vendor = Vendor.of(request.architectures().get(0));
    boolean several = request.architectures().size() > 1;
    List<String> amd = List.of("hsaco", "co", "hipfb");
    List<String> nvidia = List.of("ptx", "cubin", "fatbin");
    if (NO_IMAGE.contains(extension)) {
      throw new CompileException(
          "compile writes an image for a GPU runtime to load, which is no .%s file. Name it .%s, or"
                  .formatted(extension, (vendor == Vendor.AMD ? amd : nvidia).get(0))
              + " put offloadprof wrap before your compiler to build host code too.");
    }
    if ((vendor == Vendor.AMD ? nvidia : amd).contains(extension)) {
      throw new CompileException(
          "A .%s file cannot hold code for %s. Name the output .%s."
              .formatted(
                  extension,
                  request.architectures().get(0),
                  vendor == Vendor.AMD ? "hsaco or .co" : "ptx, .cubin or .fatbin"));
    }
    if (vendor == Vendor.AMD) {
      boolean bare = UserFlags.sort(request.clangFlags()).has("--no-gpu-bundle-output");
      if (bare && several) {
        throw new CompileException(
            "Several architectures need a bundle. Leave out --no-gpu-bundle-output.");
      }
      return bare ? AMD_CODE_OBJECT : AMD_BUNDLE;
    }
    if (several && (extension.equals("ptx") || extension.equals("cubin"))) {
      throw new CompileException(
          "A .%s file holds one architecture. Name the output .fatbin.".formatted(extension));
    }
    if (several || extension.equals("fatbin")) {
      return FAT_BINARY;
    }
    return extension.equals("cubin") ? CUBIN : PTX;
  }
}
