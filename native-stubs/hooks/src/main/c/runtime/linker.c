#include "linker.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <unistd.h>

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#elif defined(__aarch64__)
enum {
  CALL_SLOT = R_AARCH64_JUMP_SLOT,
  ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
  POINTER = R_AARCH64_ABS64
};
#else
#error "Name this architecture's relocations"
#endif

typedef struct dl_phdr_info library_info;

static bool covers(const library_info *library, const Elf64_Phdr *segment, uintptr_t address) {
  return address - (library->dlpi_addr + segment->p_vaddr) < segment->p_memsz;
}

static const Elf64_Phdr *segment_at(const library_info *library, uintptr_t address) {
  for (size_t i = 0; i < library->dlpi_phnum; i++) {
    const Elf64_Phdr *segment = &library->dlpi_phdr[i];
    if (segment->p_type == PT_LOAD && covers(library, segment, address))
      return segment;
  }
  return NULL;
}

static const Elf64_Phdr *segment_of_type(const library_info *library, uint32_t type) {
  for (size_t i = 0; i < library->dlpi_phnum; i++) {
    if (library->dlpi_phdr[i].p_type == type)
      return &library->dlpi_phdr[i];
  }
  return NULL;
}

static uint64_t dynamic_value(const library_info *library, int64_t tag) {
  const Elf64_Phdr *segment = segment_of_type(library, PT_DYNAMIC);
  if (!segment)
    return 0;
  const Elf64_Dyn *entry = (const Elf64_Dyn *)(library->dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

static void *dynamic_table(const library_info *library, int64_t tag) {
  uintptr_t value = dynamic_value(library, tag);
  // glibc relocates these entries in place, except where the section is read-only.
  return (void *)(!value || segment_at(library, value) ? value : library->dlpi_addr + value);
}

// Returns the symbol if it is a definition of the name.
static Elf64_Sym *defining(const library_info *library, uint32_t index, const char *name) {
  Elf64_Sym *symbol = (Elf64_Sym *)dynamic_table(library, DT_SYMTAB) + index;
  const char *strings = dynamic_table(library, DT_STRTAB);
  return symbol->st_shndx != SHN_UNDEF && strcmp(strings + symbol->st_name, name) == 0 ? symbol
                                                                                       : NULL;
}

// A name has several definitions if it has several versions. `after` is NULL for the first.
static Elf64_Sym *next_definition(const library_info *library, const char *name,
                                  const Elf64_Sym *after) {
  Elf64_Sym *symbol = NULL;
  const uint32_t *table = dynamic_table(library, DT_GNU_HASH);
  if (!table) {
    table = dynamic_table(library, DT_HASH);
    for (uint32_t index = 0; table && index < table[1]; index++) {
      if ((symbol = defining(library, index, name)) && (!after || symbol > after))
        return symbol;
    }
    return NULL;
  }

  uint32_t bucket_count = table[0], first_symbol = table[1], filter_words = table[2];
  const uint32_t *buckets = table + 4 + 2 * filter_words, *chain = buckets + bucket_count;
  uint32_t hash = 5381;
  for (const char *c = name; *c; c++)
    hash = hash * 33 + (unsigned char)*c;
  for (uint32_t index = bucket_count ? buckets[hash % bucket_count] : 0; index; index++) {
    if ((symbol = defining(library, index, name)) && (!after || symbol > after))
      return symbol;
    if (chain[index - first_symbol] & 1) // the last of its bucket
      break;
  }
  return NULL;
}

static Elf64_Sym *find_definition(const library_info *library, const char *name) {
  return next_definition(library, name, NULL);
}

static bool overwrite(const library_info *library, uintptr_t *word, uintptr_t value) {
  const Elf64_Phdr *segment = segment_at(library, (uintptr_t)word);
  if (!segment)
    return false;
  uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE), page = (uintptr_t)word & -page_size;
  // After relocation, glibc protects each page whose last byte is in this segment.
  const Elf64_Phdr *relro = segment_of_type(library, PT_GNU_RELRO);
  bool writable =
      (segment->p_flags & PF_W) && !(relro && covers(library, relro, page + page_size - 1));
  int protection = PROT_READ | (segment->p_flags & PF_X ? PROT_EXEC : 0);
  if (!writable && mprotect((void *)page, page_size, protection | PROT_WRITE) != 0)
    return false;
  __atomic_store_n(word, value, __ATOMIC_RELEASE);
  if (!writable)
    mprotect((void *)page, page_size, protection);
  return true;
}

// Counts the library's slots that are bound to an original, and changes them if asked to.
// ASan's own records have such slots, in memory that it has poisoned.
__attribute__((no_sanitize("address"))) static size_t rebind(const library_info *library,
                                                             const struct redirection *redirections,
                                                             size_t count, bool change) {
  static const int64_t TABLES[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  size_t found = 0;
  for (size_t t = 0; t < 2; t++) {
    const Elf64_Rela *relocations = dynamic_table(library, TABLES[t][0]);
    size_t length = dynamic_value(library, TABLES[t][1]) / sizeof *relocations;
    for (size_t r = 0; relocations && r < length; r++) {
      uint32_t type = ELF64_R_TYPE(relocations[r].r_info);
      uintptr_t *slot = (uintptr_t *)(library->dlpi_addr + relocations[r].r_offset);
      if ((type != CALL_SLOT && type != ADDRESS_SLOT && type != POINTER) ||
          (uintptr_t)slot % sizeof *slot)
        continue;
      for (size_t i = 0; i < count; i++) {
        if (*slot && *slot == (uintptr_t)*redirections[i].original)
          found += !change || overwrite(library, slot, (uintptr_t)redirections[i].hook);
      }
    }
  }
  return found;
}

struct search {
  uintptr_t address;  // wanted inside the library, or
  const char *prefix; // at the start of its file name
  library_info found;
};

static int match(library_info *library, size_t size, void *data) {
  (void)size;
  struct search *search = data;
  bool matches = search->prefix ? strncmp(basename(library->dlpi_name), search->prefix,
                                          strlen(search->prefix)) == 0
                                : segment_at(library, search->address) != NULL;
  if (matches)
    search->found = *library;
  return matches;
}

static void *open_again(const char *path) {
  return dlopen(*path ? path : NULL, RTLD_LAZY | RTLD_NOLOAD);
}

void *linker_open_loaded(const char *prefix) {
  struct search search = {.prefix = prefix};
  return dl_iterate_phdr(match, &search) ? open_again(search.found.dlpi_name) : NULL;
}

static const char *path_of(const library_info *library) {
  return *library->dlpi_name ? library->dlpi_name : "/proc/self/exe";
}

// dladdr would also walk the library's symbols, for each of its thousands of shadows.
const char *linker_path_of(const void *address) {
  struct search search = {.address = (uintptr_t)address};
  return dl_iterate_phdr(match, &search) ? path_of(&search.found) : NULL;
}

bool linker_is_our_caller(void) {
  void *callers[64];
  int count = backtrace(callers, sizeof callers / sizeof *callers);
  struct search linker = {.address = getauxval(AT_BASE)};
  if (!dl_iterate_phdr(match, &linker))
    return false;
  while (count-- > 0) {
    if (segment_at(&linker.found, (uintptr_t)callers[count]))
      return true;
  }
  return false;
}

struct exporters {
  const char *symbol;
  void (*callback)(const char *path);
};

static int report_exporter(library_info *library, size_t size, void *data) {
  (void)size;
  const struct exporters *exporters = data;
  if (find_definition(library, exporters->symbol) &&
      !segment_at(library, (uintptr_t)report_exporter))
    exporters->callback(path_of(library));
  return 0;
}

void linker_each_exporter(const char *symbol, void (*callback)(const char *path)) {
  dl_iterate_phdr(report_exporter, &(struct exporters){symbol, callback});
}

// Libraries are listed first and opened afterwards, since the linker's list is locked meanwhile.
struct listed {
  struct listed *next;
  char path[];
};

static void list_library(struct listed **first, const library_info *library) {
  struct listed *listed = malloc(sizeof *listed + strlen(library->dlpi_name) + 1);
  if (listed) {
    strcpy(listed->path, library->dlpi_name);
    listed->next = *first;
    *first = listed;
  }
}

// Removes the first from the list. Opening it waits for a thread that is still relocating it, and
// keeps it from being unloaded. NULL if it has been unloaded already.
static void *open_first(struct listed **first) {
  struct listed *listed = *first;
  *first = listed->next;
  void *handle = open_again(listed->path);
  free(listed);
  return handle;
}

struct namesakes {
  const char *prefix;
  struct listed *first;
};

static int list_namesake(library_info *library, size_t size, void *data) {
  struct namesakes *list = data;
  if (match(library, size, &(struct search){.prefix = list->prefix}))
    list_library(&list->first, library);
  return 0;
}

void linker_each_loaded(const char *prefix, bool (*callback)(void *library)) {
  struct namesakes list = {prefix, NULL};
  dl_iterate_phdr(list_namesake, &list);
  while (list.first) {
    void *held = open_first(&list.first);
    if (held && !callback(held))
      dlclose(held);
  }
}

static int read_load_count(library_info *library, size_t size, void *count) {
  (void)size;
  *(unsigned long long *)count = library->dlpi_adds;
  return 1;
}

unsigned long long linker_load_count(void) {
  unsigned long long count = 0;
  dl_iterate_phdr(read_load_count, &count);
  return count;
}

struct importers {
  const library_info *exporter;
  const struct redirection *redirections;
  size_t count;
  struct listed *first;
};

static int list_importer(library_info *library, size_t size, void *data) {
  (void)size;
  struct importers *list = data;
  if (library->dlpi_phdr != list->exporter->dlpi_phdr &&
      rebind(library, list->redirections, list->count, false))
    list_library(&list->first, library);
  return 0;
}

static bool describe(void *handle, library_info *library) {
  struct link_map *map;
  if (dlinfo(handle, RTLD_DI_LINKMAP, &map) != 0)
    return false;
  struct search search = {.address = (uintptr_t)map->l_ld};
  bool found = dl_iterate_phdr(match, &search);
  *library = search.found;
  return found;
}

bool linker_redirect(void *handle, const struct redirection *redirections, size_t count) {
  library_info exporter;
  if (!describe(handle, &exporter))
    return false;
  for (size_t i = 0; i < count; i++) {
    const Elf64_Sym *symbol = find_definition(&exporter, redirections[i].name);
    bool is_function = symbol && ELF64_ST_TYPE(symbol->st_info) == STT_FUNC;
    *redirections[i].original = is_function ? (void *)(exporter.dlpi_addr + symbol->st_value) : 0;
  }
  // Backwards, and callers list the loaders first: no load is seen whose unload would not be.
  for (size_t i = count; i-- > 0;) {
    for (Elf64_Sym *symbol = NULL;
         (symbol = next_definition(&exporter, redirections[i].name, symbol));) {
      if (exporter.dlpi_addr + symbol->st_value == (uintptr_t)*redirections[i].original &&
          !overwrite(&exporter, &symbol->st_value,
                     (uintptr_t)redirections[i].hook - exporter.dlpi_addr))
        return false;
    }
  }

  struct importers list = {&exporter, redirections, count, NULL};
  dl_iterate_phdr(list_importer, &list);
  while (list.first) {
    void *held = open_first(&list.first);
    library_info library;
    if (held && describe(held, &library))
      rebind(&library, redirections, count, true);
    if (held)
      dlclose(held);
  }
  return true;
}
