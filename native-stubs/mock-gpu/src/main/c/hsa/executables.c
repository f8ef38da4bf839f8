// Executables, each of one code object, and the loader extension that lists them.
#include "internal.h"

enum { STORAGE_MEMORY = 2 };

struct reader {
  const char *bytes; // the caller's, as in ROCr: they may be gone after the load
  size_t size;
};

// The handle of its loaded code object is its own plus 1.
struct executable {
  struct reader storage;
  struct program *program;
  _Atomic bool frozen;
};

static pthread_mutex_t loader_lock = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
// Changing the list takes both locks, and reading it takes either.
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static struct list executables;

static void lock_loader(void) {
  if (pthread_mutex_lock(&loader_lock))
    mock_abort("a callback of the loader extension entered the loader again. ROCr deadlocks here");
}

static struct executable *live(hsa_handle handle) {
  LOCKED(&list_lock);
  if (handle && !mock_list_has(&executables, (void *)handle))
    mock_abort("executable %#lx is used after its destruction. ROCr reads freed memory here",
               handle);
  return (struct executable *)handle;
}

HSA_CALL(core, 116, hsa_code_object_reader_create_from_memory,
         (const void *bytes, size_t size, hsa_handle *handle), (bytes, size, handle)) {
  if (!bytes || !size || !handle)
    return HSA_INVALID_ARGUMENT;
  struct reader *reader = mock_zeroed(sizeof *reader);
  *reader = (struct reader){bytes, size};
  *handle = (hsa_handle)reader;
  return HSA_OK;
}

HSA_CALL(core, 117, hsa_code_object_reader_destroy, (hsa_handle reader), (reader)) {
  free((void *)reader);
  return reader ? HSA_OK : HSA_INVALID_CODE_OBJECT_READER;
}

HSA_CALL(core, 118, hsa_executable_create_alt,
         (int profile, int rounding, const char *options, hsa_handle *handle),
         (profile, rounding, options, handle)) {
  if (!handle)
    return HSA_INVALID_ARGUMENT;
  *handle = (hsa_handle)mock_zeroed(sizeof(struct executable));
  lock_loader();
  LOCKED(&list_lock);
  mock_list_add(&executables, (void *)*handle);
  pthread_mutex_unlock(&loader_lock);
  return HSA_OK;
}

HSA_CALL(core, 120, hsa_executable_load_agent_code_object,
         (hsa_handle handle, hsa_handle agent, hsa_handle reader, const char *options,
          hsa_handle *loaded),
         (handle, agent, reader, options, loaded)) {
  struct executable *executable = live(handle);
  if (!executable)
    return HSA_INVALID_EXECUTABLE;
  if (!device_of_agent(agent))
    return HSA_INVALID_AGENT;
  if (!reader)
    return HSA_INVALID_CODE_OBJECT_READER;
  if (executable->frozen)
    return HSA_FROZEN_EXECUTABLE;
  if (executable->program)
    mock_abort("an executable of the mock holds only one code object");
  struct reader storage = *(struct reader *)reader;
  struct program *program;
  int error = mock_program_load(device_of_agent(agent), storage.bytes, storage.size, &program);
  if (error)
    return error == NOT_FOUND       ? HSA_VARIABLE_UNDEFINED
           : error == OUT_OF_MEMORY ? HSA_OUT_OF_RESOURCES
                                    : HSA_INVALID_CODE_OBJECT;
  lock_loader();
  executable->storage = storage;
  executable->program = program;
  pthread_mutex_unlock(&loader_lock);
  if (loaded)
    *loaded = handle + 1;
  return HSA_OK;
}

HSA_CALL(core, 86, hsa_executable_freeze, (hsa_handle handle, const char *options),
         (handle, options)) {
  struct executable *executable = live(handle);
  if (!executable)
    return HSA_INVALID_EXECUTABLE;
  if (executable->frozen)
    return HSA_FROZEN_EXECUTABLE;
  lock_loader();
  executable->frozen = true;
  pthread_mutex_unlock(&loader_lock);
  return HSA_OK;
}

HSA_CALL(core, 84, hsa_executable_destroy, (hsa_handle handle), (handle)) {
  struct executable *executable = live(handle);
  if (!executable)
    return HSA_INVALID_EXECUTABLE;
  lock_loader();
  LOCKED(&list_lock);
  mock_list_remove(&executables, executable);
  if (executable->program)
    mock_program_unload(executable->program);
  free(executable);
  pthread_mutex_unlock(&loader_lock);
  return HSA_OK;
}

HSA_CALL(core, 87, hsa_executable_get_info, (hsa_handle handle, int attribute, void *value),
         (handle, attribute, value)) {
  enum { STATE = 2 };
  struct executable *executable = live(handle);
  if (!executable)
    return HSA_INVALID_EXECUTABLE;
  return value && attribute == STATE ? ANSWER(uint32_t, executable->frozen) : HSA_INVALID_ARGUMENT;
}

static struct program *program_on(const struct executable *executable, hsa_handle agent) {
  struct program *program = executable->program;
  return program && (hsa_handle)program->device == agent ? program : NULL;
}

HSA_CALL(core, 122, hsa_executable_get_symbol_by_name,
         (hsa_handle handle, const char *name, const hsa_handle *agent, hsa_handle *found),
         (handle, name, agent, found)) {
  if (!name || !found)
    return HSA_INVALID_ARGUMENT;
  if (!live(handle))
    return HSA_INVALID_EXECUTABLE;
  struct program *program = program_on(live(handle), agent ? *agent : 0);
  struct symbol *symbol = program ? mock_program_symbol(program, name) : NULL;
  if (!symbol || !symbol->is_exported)
    return HSA_INVALID_SYMBOL_NAME;
  *found = (hsa_handle)symbol;
  return HSA_OK;
}

typedef int symbol_visitor(hsa_handle executable, hsa_handle agent, hsa_handle symbol, void *data);

HSA_CALL(core, 123, hsa_executable_iterate_agent_symbols,
         (hsa_handle handle, hsa_handle agent, symbol_visitor *visit, void *data),
         (handle, agent, visit, data)) {
  if (!live(handle))
    return HSA_INVALID_EXECUTABLE;
  struct program *program = program_on(live(handle), agent);
  int status = visit ? HSA_OK : HSA_INVALID_ARGUMENT;
  for (size_t i = 0; program && !status && i < program->symbol_count; i++)
    if (program->symbols[i].is_exported)
      status = visit(handle, agent, (hsa_handle)&program->symbols[i], data);
  return status;
}

HSA_CALL(core, 93, hsa_executable_symbol_get_info, (hsa_handle handle, int attribute, void *value),
         (handle, attribute, value)) {
  enum { TYPE, NAME_LENGTH, NAME, SIZE = 9, AGENT = 20, ADDRESS, KERNEL_OBJECT };
  const struct symbol *symbol = (const struct symbol *)handle;
  if (!symbol)
    return HSA_INVALID_EXECUTABLE_SYMBOL;
  switch (value ? attribute : -1) {
  case TYPE:
    return ANSWER(uint32_t, symbol->is_kernel);
  case NAME_LENGTH:
    return ANSWER(uint32_t, strlen(symbol->name));
  case NAME:
    memcpy(value, symbol->name, strlen(symbol->name)); // no NUL, as in ROCr
    return HSA_OK;
  case SIZE:
    return ANSWER(uint32_t, symbol->size);
  case AGENT:
    return ANSWER(hsa_handle, (hsa_handle)symbol->program->device);
  case ADDRESS:
  case KERNEL_OBJECT:
    return ANSWER(uint64_t, symbol->address);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

static int iterate_executables(hsa_visitor *visit, void *data) {
  int status = enter("hsa_ven_amd_loader_iterate_executables");
  if (status || !visit)
    return status ? status : HSA_INVALID_ARGUMENT;
  lock_loader();
  for (size_t i = 0; !status && i < executables.count; i++)
    status = visit((hsa_handle)executables.items[i], data);
  pthread_mutex_unlock(&loader_lock);
  return status;
}

static int iterate_loaded_code_objects(hsa_handle handle,
                                       int (*visit)(hsa_handle, hsa_handle, void *), void *data) {
  int error = enter("hsa_ven_amd_loader_executable_iterate_loaded_code_objects");
  if (error || !live(handle))
    return error ? error : HSA_INVALID_EXECUTABLE;
  return live(handle)->program ? visit(handle, handle + 1, data) : HSA_OK;
}

static int loaded_code_object_get_info(hsa_handle loaded, int attribute, void *value) {
  enum { EXECUTABLE = 1, KIND, AGENT, STORAGE_TYPE, STORAGE_BASE, STORAGE_SIZE };
  enum { LOAD_DELTA = 8, LOAD_BASE, LOAD_SIZE, KIND_AGENT = 2 };
  int error = enter("hsa_ven_amd_loader_loaded_code_object_get_info");
  if (error || !loaded)
    return error ? error : HSA_INVALID_CODE_OBJECT;
  const struct executable *executable = live(loaded - 1);
  switch (value ? attribute : -1) {
  case EXECUTABLE:
    return ANSWER(hsa_handle, loaded - 1);
  case KIND:
    return ANSWER(uint32_t, KIND_AGENT);
  case AGENT:
    return ANSWER(hsa_handle, (hsa_handle)executable->program->device);
  case STORAGE_TYPE:
    return ANSWER(uint32_t, STORAGE_MEMORY);
  case STORAGE_BASE:
    return ANSWER(const char *, executable->storage.bytes);
  case STORAGE_SIZE:
    return ANSWER(uint64_t, executable->storage.size);
  case LOAD_DELTA:
  case LOAD_BASE:
    return ANSWER(uint64_t, executable->program->base);
  case LOAD_SIZE:
    return ANSWER(uint64_t, executable->program->size);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

static int query_executable(uint64_t address, hsa_handle *found) {
  int error = enter("hsa_ven_amd_loader_query_executable");
  if (error || !found)
    return error ? error : HSA_INVALID_ARGUMENT;
  lock_loader();
  *found = 0;
  FOR_EACH(struct executable, executable, executables)
    if (executable->program && address - executable->program->base < executable->program->size)
      *found = (hsa_handle)executable;
  pthread_mutex_unlock(&loader_lock);
  return *found ? HSA_OK : HSA_INVALID_ARGUMENT;
}

struct segment_descriptor {
  hsa_handle agent, executable;
  uint32_t storage_type;
  struct reader storage;
  uint64_t storage_offset, base, size;
};

// Without an array it counts. An array must have just the right length.
static int query_segment_descriptors(struct segment_descriptor *segments, size_t *length) {
  int error = enter("hsa_ven_amd_loader_query_segment_descriptors");
  if (error || !length || !segments != !*length)
    return error ? error : HSA_INVALID_ARGUMENT;
  lock_loader();
  size_t count = 0;
  FOR_EACH(struct executable, executable, executables) {
    struct program *program = executable->program;
    if (program && count++ < *length)
      segments[count - 1] = (struct segment_descriptor){.agent = (hsa_handle)program->device,
                                                        .executable = (hsa_handle)executable,
                                                        .storage_type = STORAGE_MEMORY,
                                                        .storage = executable->storage,
                                                        .base = program->base,
                                                        .size = program->size};
  }
  pthread_mutex_unlock(&loader_lock);
  if (!segments)
    *length = count;
  return count == *length ? HSA_OK : HSA_INCOMPATIBLE_ARGUMENTS;
}

static void missing_function(void) {
  mock_abort("the mock does not have this function of the loader extension");
}

void copy_loader_extension(void *table, size_t size) {
  static void *const functions[] = {
      missing_function,
      query_segment_descriptors,
      query_executable,
      iterate_loaded_code_objects,
      loaded_code_object_get_info,
      missing_function,
      iterate_executables,
  };
  memcpy(table, functions, size < sizeof functions ? size : sizeof functions);
}
