// Loads an amdgcn code object: its segments, relocations and symbols.
#include "core.h"
#include "unaligned.h"
#include <elf.h>

enum { R_NONE = 0, R_ABS32_LO = 1, R_ABS32_HI = 2, R_ABS64 = 3, R_ABS32 = 6, R_RELATIVE64 = 13 };

struct elf {
  const char *bytes;
  size_t size;
  Elf64_Ehdr header;
};

static bool holds(const struct elf *elf, uint64_t offset, uint64_t size) {
  return offset <= elf->size && size <= elf->size - offset;
}

static Elf64_Phdr segment_at(const struct elf *elf, size_t index) {
  return READ(Elf64_Phdr, elf->bytes + elf->header.e_phoff + index * sizeof(Elf64_Phdr));
}

// An empty section stands in for one that is not in the file.
static Elf64_Shdr section_at(const struct elf *elf, size_t index) {
  if (index >= elf->header.e_shnum)
    return (Elf64_Shdr){0};
  Elf64_Shdr section = READ(Elf64_Shdr, elf->bytes + elf->header.e_shoff + index * sizeof section);
  return holds(elf, section.sh_offset, section.sh_size) ? section : (Elf64_Shdr){0};
}

static int load_segments(struct program *program, const struct elf *elf) {
  for (size_t i = 0; i < elf->header.e_phnum; i++) {
    Elf64_Phdr segment = segment_at(elf, i);
    if (segment.p_type != PT_LOAD)
      continue;
    if (!holds(elf, segment.p_offset, segment.p_filesz) || segment.p_filesz > segment.p_memsz ||
        segment.p_vaddr > DEVICE_MEMORY_BYTES || segment.p_memsz > DEVICE_MEMORY_BYTES)
      return INVALID_IMAGE;
    if (segment.p_vaddr + segment.p_memsz > program->size)
      program->size = segment.p_vaddr + segment.p_memsz;
  }
  if (!program->size)
    return INVALID_IMAGE;
  if (!(program->base = mock_allocate(program->device, MEMORY_CODE, program, program->size)))
    return OUT_OF_MEMORY;
  for (size_t i = 0; i < elf->header.e_phnum; i++) {
    Elf64_Phdr segment = segment_at(elf, i);
    if (segment.p_type == PT_LOAD)
      mock_copy(program->base + segment.p_vaddr, (uint64_t)elf->bytes + segment.p_offset,
                segment.p_filesz);
  }
  return OK;
}

static int relocate(struct program *program, const struct elf *elf, Elf64_Shdr table) {
  Elf64_Shdr symbols = section_at(elf, table.sh_link);
  for (size_t i = 0; i < table.sh_size / sizeof(Elf64_Rela); i++) {
    Elf64_Rela relocation = READ(Elf64_Rela, elf->bytes + table.sh_offset + i * sizeof relocation);
    uint32_t type = ELF64_R_TYPE(relocation.r_info), index = ELF64_R_SYM(relocation.r_info);
    if (type == R_NONE)
      continue;
    uint64_t value = program->base + relocation.r_addend;
    if (type != R_RELATIVE64) {
      if (index >= symbols.sh_size / sizeof(Elf64_Sym))
        return INVALID_IMAGE;
      Elf64_Sym symbol = READ(Elf64_Sym, elf->bytes + symbols.sh_offset + index * sizeof symbol);
      if (symbol.st_shndx == SHN_UNDEF)
        return NOT_FOUND;
      value += symbol.st_value;
    }
    if (type == R_ABS32_HI)
      value >>= 32;
    size_t width = type == R_ABS64 || type == R_RELATIVE64                       ? 8
                   : type == R_ABS32 || type == R_ABS32_LO || type == R_ABS32_HI ? 4
                                                                                 : 0;
    if (!width || relocation.r_offset >= program->size ||
        mock_gpu_write(program->base + relocation.r_offset, &value, width))
      return INVALID_IMAGE;
  }
  return OK;
}

// The runtimes see only the objects in .dynsym. The host copy may need the local ones too.
static void add_symbols(struct program *program, const struct elf *elf, Elf64_Shdr table) {
  Elf64_Shdr names = section_at(elf, table.sh_link);
  bool exported = table.sh_type == SHT_DYNSYM;
  for (size_t i = 1; i < table.sh_size / sizeof(Elf64_Sym); i++) {
    Elf64_Sym symbol = READ(Elf64_Sym, elf->bytes + table.sh_offset + i * sizeof symbol);
    if (ELF64_ST_TYPE(symbol.st_info) != STT_OBJECT || symbol.st_shndx == SHN_UNDEF ||
        symbol.st_name >= names.sh_size ||
        (!exported && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL))
      continue;
    char *name =
        strndup(elf->bytes + names.sh_offset + symbol.st_name, names.sh_size - symbol.st_name);
    size_t length = strlen(name);
    mock_add_symbol(program,
                    (struct symbol){.name = name,
                                    .address = program->base + symbol.st_value,
                                    .size = symbol.st_size,
                                    .is_kernel = length > 3 && !strcmp(name + length - 3, ".kd"),
                                    .is_exported = exported});
  }
}

int mock_load_elf(struct program *program, const char *bytes, size_t size) {
  if (size < sizeof(Elf64_Ehdr) || memcmp(bytes, ELFMAG, SELFMAG))
    return INVALID_IMAGE;
  struct elf elf = {bytes, size, READ(Elf64_Ehdr, bytes)};
  if (elf.header.e_machine != EM_AMDGPU || elf.header.e_type != ET_DYN ||
      !holds(&elf, elf.header.e_phoff, elf.header.e_phnum * sizeof(Elf64_Phdr)) ||
      !holds(&elf, elf.header.e_shoff, elf.header.e_shnum * sizeof(Elf64_Shdr)))
    return INVALID_IMAGE;
  int error = load_segments(program, &elf);
  for (size_t i = 0; !error && i < elf.header.e_shnum; i++) {
    Elf64_Shdr section = section_at(&elf, i);
    if (section.sh_type == SHT_RELA && section.sh_flags & SHF_ALLOC)
      error = relocate(program, &elf, section);
    else if (section.sh_type == SHT_DYNSYM || section.sh_type == SHT_SYMTAB)
      add_symbols(program, &elf, section);
  }
  mock_sort_symbols(program);
  return error;
}
