package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.internal.elf.ElfFile;
import dev.offloadprof.codeobject.internal.elf.Section;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.io.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The images that compilers put into host libraries: one for each translation unit. */
public final class EmbeddedImages {
  private static final List<String> SECTIONS = List.of(".hip_fatbin", ".nv_fatbin");

  private EmbeddedImages() {}

  public static List<Image> in(Source hostLibrary) throws CodeObjectException {
    ElfFile elf = new ElfFile(hostLibrary);
    List<Image> images = new ArrayList<>();
    for (String name : SECTIONS) {
      Optional<Section> section = elf.sectionNamed(name);
      if (section.isPresent()) {
        split(elf.contents(section.get()), images);
      }
    }
    return List.copyOf(images);
  }

  private static void split(Bytes section, List<Image> images) throws CodeObjectException {
    int at = 0;
    while (at < section.length()) {
      if (section.u8(at) == 0) {
        at++; // The linker's padding between two images.
        continue;
      }
      Bytes rest = section.from(at, "an embedded image");
      ImageFormat format = ImageFormat.of(rest);
      Bytes image = rest.read(0, format.length(rest), "an embedded image");
      images.add(format.parse(image));
      Limits.check(images.size(), Limits.EMBEDDED_IMAGES, "the number of embedded images");
      at += image.length();
    }
  }
}
