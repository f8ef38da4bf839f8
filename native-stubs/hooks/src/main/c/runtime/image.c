#include "image.h"

#include "host_memory.h"
#include "queue.h"

#include <elf.h>
#include <fcntl.h>
#include <stdbool.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Java takes an image as one array.
static const uint64_t MAX_IMAGE_SIZE = INT32_MAX - 8;

// Every layout has a symbol whose name holds one of these.
static const char *const MARKERS[] = {"__profc_", "__llvm_prf_", "__llvm_profile_sections",
                                      "__llvm_offload_prf"};
enum { LONGEST_MARKER = 32, CHUNK_SIZE = 8192 };

enum { FATBIN_WRAPPER_MAGIC = 0x466243b1 };
static const uint32_t FATBIN_MAGIC = 0xba55ed50;
static const uint64_t FATBIN_COMPRESSION_FLAGS = 0xf000;

struct fatbin_wrapper {
  uint32_t magic, version;
  uint64_t fatbin;
};

struct fatbin_header {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t entries_size;
};

struct fatbin_entry {
  uint16_t kind, version;
  uint32_t header_size;
  uint64_t payload_size;
  uint32_t compressed_size, unused[5];
  uint64_t flags;
};

// Memory that may hold an image, and may end early.
struct span {
  uintptr_t start;
  uint64_t size;
};

struct finding {
  enum image_verdict verdict;
  uint64_t size;
};

static bool holds(struct span span, uint64_t offset, uint64_t size) {
  return offset <= span.size && size <= span.size - offset;
}

static bool read_at(struct span span, uint64_t offset, void *into, size_t size) {
  return holds(span, offset, size) && host_memory_read(into, span.start + offset, size) == size;
}

static uint64_t larger(uint64_t a, uint64_t b) { return a > b ? a : b; }

// Looks for the markers up to the end of the span or, in text, up to a NUL.
static struct finding search(struct span span, bool is_text) {
  struct finding finding = {IMAGE_PLAIN, 0};
  char chunk[CHUNK_SIZE];
  for (uint64_t offset = 0;; offset += sizeof chunk - LONGEST_MARKER) {
    size_t wanted = span.size - offset < sizeof chunk ? span.size - offset : sizeof chunk;
    size_t length = host_memory_read(chunk, span.start + offset, wanted);
    if (is_text)
      length = strnlen(chunk, length);
    for (size_t i = 0; i < sizeof MARKERS / sizeof *MARKERS; i++) {
      if (memmem(chunk, length, MARKERS[i], strlen(MARKERS[i])))
        finding.verdict = IMAGE_INSTRUMENTED;
    }
    finding.size = offset + length;
    if (length < sizeof chunk)
      return finding;
  }
}

static bool read_elf_header(struct span span, Elf64_Ehdr *header) {
  return read_at(span, 0, header, sizeof *header) && memcmp(header, ELFMAG, SELFMAG) == 0;
}

// Only the string tables are searched, unless there are no section headers to find them by.
static struct finding examine_elf(struct span span, const Elf64_Ehdr *header) {
  const struct finding unreadable = {IMAGE_UNREADABLE, 0};
  struct finding finding = {IMAGE_PLAIN, sizeof *header};
  for (uint64_t i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr segment;
    uint64_t offset = header->e_phoff + i * sizeof segment;
    if (!read_at(span, offset, &segment, sizeof segment) ||
        !holds(span, segment.p_offset, segment.p_filesz))
      return unreadable;
    finding.size = larger(finding.size, offset + sizeof segment);
    finding.size = larger(finding.size, segment.p_offset + segment.p_filesz);
  }
  if (header->e_shoff == 0)
    return search((struct span){span.start, finding.size}, false);

  uint64_t section_count = larger(header->e_shnum, 1);
  for (uint64_t i = 0; i < section_count; i++) {
    Elf64_Shdr section;
    uint64_t offset = header->e_shoff + i * sizeof section;
    if (!read_at(span, offset, &section, sizeof section))
      return unreadable;
    finding.size = larger(finding.size, offset + sizeof section);
    if (i == 0 && header->e_shnum == 0)
      section_count = section.sh_size; // too many for the header's 16 bits
    // Vendors have their own types of section that take no room in the file.
    if (section.sh_type == SHT_NULL || section.sh_type == SHT_NOBITS ||
        section.sh_type >= SHT_LOPROC)
      continue;
    if (!holds(span, section.sh_offset, section.sh_size))
      return unreadable;
    finding.size = larger(finding.size, section.sh_offset + section.sh_size);
    if (section.sh_type == SHT_STRTAB && finding.verdict == IMAGE_PLAIN)
      finding.verdict =
          search((struct span){span.start + section.sh_offset, section.sh_size}, false).verdict;
  }
  return finding;
}

static struct finding examine_elf_or_text(struct span span) {
  Elf64_Ehdr header;
  return read_elf_header(span, &header) ? examine_elf(span, &header) : search(span, true);
}

static struct finding examine_fatbin(struct span span, const struct fatbin_header *header) {
  if (!holds(span, header->header_size, header->entries_size))
    return (struct finding){IMAGE_UNREADABLE, 0};
  span.size = header->header_size + header->entries_size;
  struct finding finding = {IMAGE_PLAIN, span.size};
  struct fatbin_entry entry;
  for (uint64_t offset = header->header_size;
       finding.verdict != IMAGE_INSTRUMENTED && read_at(span, offset, &entry, sizeof entry) &&
       entry.header_size >= sizeof entry &&
       holds(span, offset + entry.header_size, entry.payload_size);
       offset += entry.header_size + entry.payload_size) {
    struct span payload = {span.start + offset + entry.header_size, entry.payload_size};
    enum image_verdict verdict = entry.flags & FATBIN_COMPRESSION_FLAGS
                                     ? IMAGE_COMPRESSED
                                     : examine_elf_or_text(payload).verdict;
    if (verdict > finding.verdict)
      finding.verdict = verdict;
  }
  return finding;
}

static struct finding examine(struct span span) {
  struct fatbin_header header;
  return read_at(span, 0, &header, sizeof header) && header.magic == FATBIN_MAGIC
             ? examine_fatbin(span, &header)
             : examine_elf_or_text(span);
}

static struct image take(uintptr_t start, struct finding finding, enum image_verdict wanted) {
  if (finding.verdict < wanted)
    return (struct image){finding.verdict, NULL};
  struct blob *copy = finding.size <= MAX_IMAGE_SIZE ? blob_create(finding.size) : NULL;
  if (!copy) {
    queue_note("A code object of %zu bytes is not profiled: there is no room to copy it",
               (size_t)finding.size);
  } else if (host_memory_read(copy->bytes, start, copy->size) != copy->size) {
    blob_release(copy);
    return (struct image){IMAGE_UNREADABLE, NULL};
  }
  return (struct image){finding.verdict, copy};
}

static struct image at_pointer(const void *address, enum image_verdict wanted) {
  struct span span = {(uintptr_t)address, MAX_IMAGE_SIZE};
  struct fatbin_wrapper wrapper;
  if (read_at(span, 0, &wrapper, sizeof wrapper) && wrapper.magic == FATBIN_WRAPPER_MAGIC)
    span.start = wrapper.fatbin;
  return take(span.start, examine(span), wanted);
}

struct image image_from_pointer(const void *address) {
  return at_pointer(address, IMAGE_COMPRESSED);
}

struct image image_from_elf(uintptr_t address, size_t size) {
  struct span span = {address, size};
  Elf64_Ehdr header;
  if (!read_elf_header(span, &header))
    return (struct image){IMAGE_UNREADABLE, NULL};
  return take(address, (struct finding){examine_elf(span, &header).verdict, size},
              IMAGE_COMPRESSED);
}

static struct image in_file(const char *path, enum image_verdict wanted) {
  struct image image = {IMAGE_UNREADABLE, NULL};
  int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0)
    return image;
  struct stat status;
  void *mapping = fstat(file, &status) == 0
                      ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0)
                      : MAP_FAILED;
  close(file);
  if (mapping != MAP_FAILED) {
    struct span span = {(uintptr_t)mapping, (uint64_t)status.st_size};
    image = take(span.start, examine(span), wanted);
    munmap(mapping, span.size);
  }
  return image;
}

struct image image_from_file(const char *path) { return in_file(path, IMAGE_COMPRESSED); }

struct image image_copy(const void *address, const char *path) {
  return address ? at_pointer(address, IMAGE_PLAIN) : in_file(path, IMAGE_PLAIN);
}
