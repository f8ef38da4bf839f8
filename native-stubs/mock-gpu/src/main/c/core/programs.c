#include "core.h"

void mock_add_symbol(struct program *program, struct symbol symbol) {
  size_t count = program->symbol_count++;
  bool is_full = !(count & (count - 1));
  if (is_full && !(program->symbols = realloc(program->symbols, (2 * count + 1) * sizeof symbol)))
    mock_abort("out of host memory");
  symbol.program = program;
  program->symbols[count] = symbol;
}

static int by_name(const void *left, const void *right) {
  return strcmp(((const struct symbol *)left)->name, ((const struct symbol *)right)->name);
}

void mock_sort_symbols(struct program *program) {
  if (program->symbol_count)
    qsort(program->symbols, program->symbol_count, sizeof *program->symbols, by_name);
}

struct symbol *mock_program_symbol(const struct program *program, const char *name) {
  struct symbol wanted = {.name = (char *)name};
  return program->symbol_count
             ? bsearch(&wanted, program->symbols, program->symbol_count, sizeof wanted, by_name)
             : NULL;
}

int mock_program_load(struct device *device, const char *bytes, size_t size,
                      struct program **loaded) {
  struct program *program = mock_zeroed(sizeof *program);
  program->device = device;
  int error = device->platform == PLATFORM_HIP ? mock_load_elf(program, bytes, size)
                                               : mock_load_ptx(program, bytes, size);
  if (error) {
    mock_program_unload(program);
    return error;
  }
  program->key = mock_code_key(bytes, size);
  struct symbol *shards = mock_program_symbol(program, "__offloadprof_shards");
  program->shard_control = shards ? shards->address : 0;
  *loaded = program;
  return OK;
}

void mock_program_unload(struct program *program) {
  if (program->last_ticket > program->device->completed)
    mock_abort("a code object is being destroyed while one of its kernels runs");
  if (program->device->platform == PLATFORM_CUDA)
    mock_unload_ptx(program);
  mock_free_all_of(program);
  for (size_t i = 0; i < program->symbol_count; i++) {
    free(program->symbols[i].name);
    free(program->symbols[i].ptx_kernel);
  }
  free(program->symbols);
  free(program->global_addresses);
  free(program);
}
