// Finds the code objects in an image. Like the real runtimes, it gets no length and trusts headers.
#include "core.h"
#include "unaligned.h"
#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>

#define BUNDLE_MAGIC "__CLANG_OFFLOAD_BUNDLE__"
#define FATBIN_MAGIC "\x50\xED\x55\xBA"
#define FATBIN_WRAPPER_MAGIC "\xB1\x43\x62\x46"
enum { TARGET_BYTES = 96 };

static bool starts_with(const char *bytes, const char *magic) {
  return !strncmp(bytes, magic, strlen(magic));
}

static bool visit_elf(const char *elf, code_visitor *visit, void *context) {
  Elf64_Ehdr header = READ(Elf64_Ehdr, elf);
  if (header.e_machine != EM_AMDGPU)
    return false;
  size_t size = header.e_shoff + header.e_shnum * sizeof(Elf64_Shdr);
  char target[TARGET_BYTES] = "";
  for (size_t i = 0; i < header.e_phnum; i++) {
    Elf64_Phdr segment = READ(Elf64_Phdr, elf + header.e_phoff + i * sizeof segment);
    if (segment.p_offset + segment.p_filesz > size)
      size = segment.p_offset + segment.p_filesz;
    static const char triple[] = "amdgcn-amd-amdhsa-";
    const char *name = segment.p_type == PT_NOTE ? memmem(elf + segment.p_offset, segment.p_filesz,
                                                          triple, strlen(triple))
                                                 : NULL;
    if (name) {
      // In MessagePack, the byte before a short string is its length, under a tag up to 31.
      unsigned char before = name[-1];
      int length = (before & 0xE0) == 0xA0 ? before & 0x1F : before;
      // The triple's last part is empty or "unknown".
      const char *processor = memmem(name, length, "gfx", strlen("gfx"));
      if (processor)
        snprintf(target, sizeof target, "%.*s", (int)(name + length - processor), processor);
    }
  }
  visit(elf, size, target, context);
  return true;
}

static void visit_bundle(const char *bundle, code_visitor *visit, void *context) {
  const char *entry = bundle + strlen(BUNDLE_MAGIC) + 8;
  for (uint64_t left = READ(uint64_t, entry - 8); left; left--) {
    uint64_t offset = READ(uint64_t, entry), size = READ(uint64_t, entry + 8);
    uint64_t id_size = READ(uint64_t, entry + 16);
    char id[TARGET_BYTES];
    snprintf(id, sizeof id, "%.*s", (int)id_size, entry + 24);
    const char *target = strstr(id, "-gfx");
    if (size && target)
      visit(bundle + offset, size, target + 1, context);
    entry += 24 + id_size;
  }
}

static void *library_function(const char *library, const char *name) {
  void *handle = dlopen(library, RTLD_LAZY);
  void *function = handle ? dlsym(handle, name) : NULL;
  if (!function)
    mock_abort("a compressed bundle needs %s: %s", library, dlerror());
  return function;
}

static char *decompress(const char *bundle) {
  uint16_t version = READ(uint16_t, bundle + 4), method = READ(uint16_t, bundle + 6);
  if (version < 1 || version > 3 || method > 1)
    return NULL;
  static const size_t header_sizes[] = {[1] = 20, [2] = 24, [3] = 32};
  size_t size =
      version == 3 ? READ(uint64_t, bundle + 16) : READ(uint32_t, bundle + 4 + 4 * version);
  if (size > DEVICE_MEMORY_BYTES)
    return NULL;
  // Version 1 does not tell its own size, but both kinds of stream mark their end.
  size_t total = version == 1   ? INT32_MAX
                 : version == 2 ? READ(uint32_t, bundle + 8)
                                : READ(uint64_t, bundle + 8);
  const char *packed = bundle + header_sizes[version];
  size_t packed_size = total - header_sizes[version], produced = size;
  char *plain = mock_zeroed(size + 1);
  if (method == 0) {
    int (*inflate)(void *, size_t *, const void *, size_t) =
        library_function("libz.so.1", "uncompress");
    if (inflate(plain, &produced, packed, packed_size))
      produced = 0;
  } else {
    size_t (*measure)(const void *, size_t) =
        library_function("libzstd.so.1", "ZSTD_findFrameCompressedSize");
    size_t (*expand)(void *, size_t, const void *, size_t) =
        library_function("libzstd.so.1", "ZSTD_decompress");
    size_t frame_size = measure(packed, packed_size);
    produced = frame_size <= packed_size ? expand(plain, size, packed, frame_size) : 0;
  }
  if (produced == size && starts_with(plain, BUNDLE_MAGIC))
    return plain;
  free(plain);
  return NULL;
}

static bool visit_ptx(const char *text, code_visitor *visit, void *context) {
  size_t size = strlen(text);
  const char *directive = memmem(text, size, ".target sm_", strlen(".target sm_"));
  char target[TARGET_BYTES];
  if (!directive || sscanf(directive, ".target %31[a-z_0-9]", target) != 1)
    return false;
  visit(text, size, target, context);
  return true;
}

bool mock_visit_image(const void *image, code_visitor *visit, void *context, void **buffer) {
  const char *bytes = image;
  if (starts_with(bytes, "CCOB") && !(bytes = *buffer = decompress(bytes)))
    return false;
  if (starts_with(bytes, ELFMAG))
    return visit_elf(bytes, visit, context);
  if (!starts_with(bytes, BUNDLE_MAGIC))
    return visit_ptx(bytes, visit, context);
  visit_bundle(bytes, visit, context);
  return true;
}

static bool is_generic_for(const char *generic, const char *processor) {
  static const struct {
    const char *generic, *prefix;
  } families[] = {{"gfx9-generic", "gfx90"},     {"gfx9-4-generic", "gfx94"},
                  {"gfx9-4-generic", "gfx95"},   {"gfx10-1-generic", "gfx101"},
                  {"gfx10-3-generic", "gfx103"}, {"gfx11-generic", "gfx11"},
                  {"gfx12-generic", "gfx120"},   {"gfx13-generic", "gfx131"}};
  if (!strcmp(processor, "gfx908") || !strcmp(processor, "gfx90a"))
    return false;
  for (size_t i = 0; i < COUNT_OF(families); i++)
    if (!strcmp(generic, families[i].generic) && starts_with(processor, families[i].prefix))
      return true;
  return false;
}

// How well code for a target suits a device; 0 if it cannot run there.
static int fitness(const char *target, const struct device *device) {
  if (device->platform == PLATFORM_CUDA) {
    int needed = starts_with(target, "sm_") ? atoi(target + 3) : 0;
    return needed <= atoi(device->target + 3) ? needed : 0;
  }
  char copy[TARGET_BYTES], *rest;
  snprintf(copy, sizeof copy, "%s", target);
  const char *processor = strtok_r(copy, ":", &rest);
  if (!processor)
    return 0;
  for (const char *feature; (feature = strtok_r(NULL, ":", &rest));)
    if (!strstr(device->target, feature))
      return 0;
  return !strcmp(processor, device->processor) ? 2 : is_generic_for(processor, device->processor);
}

struct choice {
  const struct device *device;
  struct code *code;
  int fitness;
};

static void keep_if_fitter(const char *bytes, size_t size, const char *target, void *context) {
  struct choice *choice = context;
  if (fitness(target, choice->device) > choice->fitness) {
    choice->fitness = fitness(target, choice->device);
    choice->code->bytes = bytes;
    choice->code->size = size;
  }
}

static int select_from_fatbin(const char *fatbin, const struct device *device, struct code *code) {
  char *ptx;
  size_t size = READ(uint16_t, fatbin + 6) + READ(uint64_t, fatbin + 8);
  int error = mock_extract_ptx(fatbin, size, device, &ptx);
  if (!error)
    *code = (struct code){ptx, strlen(ptx), ptx};
  return error;
}

int mock_select_code(const void *image, const struct device *device, struct code *code) {
  *code = (struct code){0};
  if (starts_with(image, FATBIN_WRAPPER_MAGIC))
    image = READ(const char *, (const char *)image + 8);
  if (device->platform == PLATFORM_CUDA && starts_with(image, FATBIN_MAGIC))
    return select_from_fatbin(image, device, code);
  if (device->platform == PLATFORM_CUDA && starts_with(image, ELFMAG))
    mock_say("the image is machine code, and the mock's CUDA runs only PTX. Compile it with -ptx");
  struct choice choice = {device, code, 0};
  if (!mock_visit_image(image, keep_if_fitter, &choice, &code->buffer))
    return INVALID_IMAGE;
  if (choice.fitness)
    return OK;
  free(code->buffer);
  code->buffer = NULL;
  return NO_BINARY_FOR_GPU;
}

static uint64_t fnv1a(uint64_t hash, const char *from, const char *to) {
  for (; from < to; from++)
    hash = (hash ^ (unsigned char)*from) * UINT64_C(0x100000001B3);
  return hash;
}

uint64_t mock_code_key(const char *bytes, size_t size) {
  uint64_t key = UINT64_C(0xCBF29CE484222325);
  if (!starts_with(bytes, ELFMAG))
    return fnv1a(key, bytes, bytes + size);
  Elf64_Ehdr header = READ(Elf64_Ehdr, bytes);
  for (size_t i = 0; i < header.e_phnum; i++) {
    Elf64_Phdr segment = READ(Elf64_Phdr, bytes + header.e_phoff + i * sizeof segment);
    if (segment.p_type == PT_LOAD)
      key = fnv1a(key, bytes + (segment.p_offset ? segment.p_offset : sizeof header),
                  bytes + segment.p_offset + segment.p_filesz);
  }
  return key;
}
