// Prints the key and the target of each code object in a file: an image, or a host library or
// program that embeds images. HostCopy names its files by these keys.
#include "../core/core.h"
#include <elf.h>
#include <stdio.h>

static void print_key(const char *bytes, size_t size, const char *target, void *) {
  printf("%016lx %s\n", mock_code_key(bytes, size), target);
}

static bool print_keys(const char *image) {
  void *buffer = NULL;
  bool is_image = mock_visit_image(image, print_key, NULL, &buffer);
  free(buffer);
  return is_image;
}

static void print_embedded_keys(const char *file) {
  const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
  const Elf64_Shdr *sections = (const Elf64_Shdr *)(file + header->e_shoff);
  for (const Elf64_Shdr *section = sections; section < sections + header->e_shnum; section++) {
    const char *name = file + sections[header->e_shstrndx].sh_offset + section->sh_name;
    if (strcmp(name, ".hip_fatbin"))
      continue;
    for (size_t offset = 0; offset < section->sh_size; offset += 8) {
      const char *image = file + section->sh_offset + offset;
      if (!strncmp(image, "__CLANG_OFFLOAD_BUNDLE__", 24) || !strncmp(image, "CCOB", 4))
        print_keys(image);
    }
  }
}

int main(int count, char **arguments) {
  char *file = count == 2 ? mock_read_file(arguments[1], NULL) : NULL;
  if (!file) {
    fputs("Usage: code-keys READABLE_FILE\n", stderr);
    return 2;
  }
  if (!print_keys(file) && !memcmp(file, ELFMAG, SELFMAG))
    print_embedded_keys(file);
  free(file);
  return 0;
}
