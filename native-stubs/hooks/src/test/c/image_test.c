#include "check.h"
#include "image.h"

#include <elf.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

static const char PTX[] = ".version 8.0\n.global .b8 __profc_kernel[8];\n";

struct elf {
  Elf64_Ehdr header;
  Elf64_Shdr sections[3];
  char data[16], strings[16];
};

static struct elf elf_with(const char *data, const char *symbol) {
  struct elf elf = {
      .header = {.e_ident = ELFMAG, .e_shoff = offsetof(struct elf, sections), .e_shnum = 3},
      .sections = {
          {},
          {.sh_type = SHT_PROGBITS, .sh_offset = offsetof(struct elf, data), .sh_size = 16},
          {.sh_type = SHT_STRTAB, .sh_offset = offsetof(struct elf, strings), .sh_size = 16}}};
  strcpy(elf.data, data);
  strcpy(elf.strings, symbol);
  return elf;
}

struct fatbin {
  uint32_t magic;
  uint16_t version, header_size;
  uint64_t size;
  struct {
    uint32_t kind, header_size;
    uint64_t payload_size, unused[3], flags, more[2];
    struct elf payload;
  } entries[2];
};

static struct fatbin fatbin_with(const char *second_symbol, uint64_t first_flags) {
  struct fatbin fatbin = {
      0xba55ed50,
      1,
      16,
      sizeof fatbin.entries,
      {{2, 64, sizeof(struct elf), .flags = first_flags}, {2, 64, sizeof(struct elf), .flags = 0}}};
  fatbin.entries[0].payload = elf_with("", "kernel");
  fatbin.entries[1].payload = elf_with("", second_symbol);
  return fatbin;
}

// Examines the bytes where nothing readable follows them.
static struct image examine(const void *bytes, size_t size) {
  enum { ROOM = 1 << 16 };
  char *pages = mmap(NULL, 2 * ROOM, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  CHECK(mprotect(pages, ROOM, PROT_READ | PROT_WRITE) == 0);
  struct image image = image_from_pointer(memcpy(pages + ROOM - size, bytes, size));
  munmap(pages, 2 * ROOM);
  return image;
}

static void check_copy(struct image image, enum image_verdict verdict, const void *bytes,
                       size_t size) {
  CHECK(image.verdict == verdict);
  CHECK(image.copy && image.copy->size == size && memcmp(image.copy->bytes, bytes, size) == 0);
  blob_release(image.copy);
}

static bool is_dismissed(struct image image) { return image.verdict == IMAGE_PLAIN && !image.copy; }

TEST(ptx_is_copied_up_to_its_end) {
  check_copy(examine(PTX, sizeof PTX), IMAGE_INSTRUMENTED, PTX, strlen(PTX));
  check_copy(examine(PTX, strlen(PTX)), IMAGE_INSTRUMENTED, PTX, strlen(PTX));
  CHECK(is_dismissed(examine(".version 8.0\0__profc_", 22)));
}

TEST(a_marker_is_found_across_any_chunk_boundary) {
  static char text[9000];
  for (size_t offset = 8100; offset < 8300; offset++) {
    memset(text, ' ', sizeof text);
    memcpy(text + offset, "__llvm_profile_sections", 23);
    check_copy(examine(text, sizeof text), IMAGE_INSTRUMENTED, text, sizeof text);
  }
}

TEST(only_the_symbols_of_an_elf_file_decide) {
  struct elf elf = elf_with("", "__profc_k");
  check_copy(examine(&elf, sizeof elf), IMAGE_INSTRUMENTED, &elf, sizeof elf);
  elf = elf_with("__profc_k", "kernel");
  CHECK(is_dismissed(examine(&elf, sizeof elf)));
}

TEST(a_fat_binary_is_judged_by_all_its_entries) {
  struct fatbin fatbin = fatbin_with("__profc_k", 0);
  check_copy(examine(&fatbin, sizeof fatbin), IMAGE_INSTRUMENTED, &fatbin, sizeof fatbin);
  uint64_t wrapper[] = {0x1466243b1, (uintptr_t)&fatbin, 0};
  check_copy(examine(wrapper, sizeof wrapper), IMAGE_INSTRUMENTED, &fatbin, sizeof fatbin);
  fatbin = fatbin_with("kernel", 0);
  CHECK(is_dismissed(examine(&fatbin, sizeof fatbin)));
  fatbin = fatbin_with("kernel", 0x8000);
  check_copy(examine(&fatbin, sizeof fatbin), IMAGE_COMPRESSED, &fatbin, sizeof fatbin);
}

TEST(files_are_examined_like_memory) {
  FILE *file = fopen("kernel.ptx", "w");
  CHECK(image_from_file("kernel.ptx").copy == NULL);
  fputs(PTX, file);
  fclose(file);
  check_copy(image_from_file("kernel.ptx"), IMAGE_INSTRUMENTED, PTX, strlen(PTX));
  CHECK(image_from_file("no such file").verdict == IMAGE_UNREADABLE);
}

TEST(damaged_images_and_wild_pointers_do_not_fault) {
  CHECK(!image_from_pointer(NULL).copy && !image_from_pointer((void *)-8).copy);
  CHECK(image_from_elf(4096, 100).verdict == IMAGE_UNREADABLE);
  struct fatbin whole = fatbin_with("__profc_k", 0);
  for (size_t size = sizeof(uint64_t[2]); size < sizeof whole; size++)
    CHECK(!examine(&whole, size).copy);
  srand(1);
  for (int round = 0; round < 2000; round++) {
    struct fatbin damaged = whole;
    for (int i = 0; i < 4; i++)
      ((unsigned char *)&damaged)[(size_t)rand() % sizeof damaged] = (unsigned char)rand();
    struct image image = examine(&damaged, sizeof damaged);
    CHECK(!image.copy || image.copy->size <= sizeof damaged);
    blob_release(image.copy);
  }
}

TEST(images_are_read_where_a_container_forbids_process_vm_readv) {
  struct sock_filter rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  CHECK(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
  CHECK(prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, rules}) == 0);
  check_copy(examine(PTX, strlen(PTX)), IMAGE_INSTRUMENTED, PTX, strlen(PTX));
}
