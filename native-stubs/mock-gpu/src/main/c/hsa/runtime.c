// Starting and stopping HSA, and loading tools.
#include "internal.h"
#include <dlfcn.h>

enum { EXTENSION_AMD_LOADER = 0x201, MAX_TOOLS = 16 };

struct core_table core_table = {.version = {2, sizeof core_table, 0, 0}};
struct amd_table amd_table = {.version = {2, sizeof amd_table, 4, 0}};

static struct table_version empty_table = {2, sizeof empty_table, 0, 0};
static struct {
  struct table_version version;
  void *core, *amd, *finalizer, *image, *tools, *pc_sampling;
} root_table = {{3, sizeof root_table, 1, 0},
                &core_table,
                &amd_table,
                &empty_table,
                &empty_table,
                &empty_table,
                &empty_table};

static pthread_mutex_t bootstrap_lock = PTHREAD_MUTEX_INITIALIZER;
static _Atomic int references;
static struct list tools;
static struct core_table pristine_core_table;
static struct amd_table pristine_amd_table;

int enter(const char *function) {
  int error = mock_enter(function, -1, HSA_ERROR);
  bool needs_runtime = strcmp(function, "hsa_init") && strcmp(function, "hsa_status_string");
  return !error && needs_runtime && !references ? HSA_NOT_INITIALIZED : error;
}

static void missing_function(void) {
  mock_abort("a tool called a function in the HSA table that the mock does not have");
}

static void fill_empty_slots(void **slots, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!slots[i])
      slots[i] = missing_function;
}

// Spaces separate the names, except between double quotes; a backslash escapes. NULL at the end.
static char *next_tool_name(char **rest) {
  char *from = *rest + strspn(*rest, " "), *name = from, *to = from;
  if (!*from)
    return NULL;
  for (bool quoted = false; *from && (quoted || *from != ' '); from++)
    if (*from == '"')
      quoted = !quoted;
    else
      *to++ = *from == '\\' && from[1] ? *++from : *from;
  *rest = *from ? from + 1 : from;
  *to = 0;
  return name;
}

static void load_tools(void) {
  fill_empty_slots(core_table.slots, COUNT_OF(core_table.slots));
  fill_empty_slots(amd_table.slots, COUNT_OF(amd_table.slots));
  pristine_core_table = core_table;
  pristine_amd_table = amd_table;
  char *names = strdup(mock_setting("HSA_TOOLS_LIB", "")), *rest = names;
  const char *failed[MAX_TOOLS];
  uint64_t failures = 0;
  for (char *name; failures < MAX_TOOLS && (name = next_tool_name(&rest));) {
    void *tool = dlopen(name, RTLD_LAZY);
    if (mock_list_has(&tools, tool))
      continue;
    bool (*on_load)(void *, uint64_t, uint64_t, const char *const *) =
        tool ? dlsym(tool, "OnLoad") : NULL;
    if (on_load && on_load(&root_table, root_table.version.major, failures, failed))
      mock_list_add(&tools, tool);
    else
      failed[failures++] = name;
  }
  free(names);
}

static void unload_tools(void) {
  while (tools.count) {
    void (*on_unload)(void) = dlsym(tools.items[--tools.count], "OnUnload");
    if (on_unload)
      on_unload();
  }
  core_table = pristine_core_table;
  amd_table = pristine_amd_table;
}

HSA_CALL(core, 0, hsa_init, (void), ()) {
  // Without a GPU there is no kernel driver to open.
  if (!mock_device_count(PLATFORM_HIP))
    return HSA_OUT_OF_RESOURCES;
  LOCKED(&bootstrap_lock);
  if (++references == 1)
    load_tools();
  return HSA_OK;
}

HSA_CALL(core, 1, hsa_shut_down, (void), ()) {
  LOCKED(&bootstrap_lock);
  if (references == 1)
    unload_tools();
  references--;
  return HSA_OK;
}

HSA_CALL(core, 2, hsa_system_get_info, (int attribute, void *value), (attribute, value)) {
  enum { VERSION_MAJOR, VERSION_MINOR };
  if (!value || (attribute != VERSION_MAJOR && attribute != VERSION_MINOR))
    return HSA_INVALID_ARGUMENT;
  return ANSWER(uint16_t, 1);
}

HSA_CALL(core, 95, hsa_status_string, (int status, const char **text), (status, text)) {
  if (!text)
    return HSA_INVALID_ARGUMENT;
  *text = status ? "An error of the mock HSA runtime" : "HSA_STATUS_SUCCESS";
  return HSA_OK;
}

HSA_CALL(core, 97, hsa_system_major_extension_supported,
         (uint16_t extension, uint16_t major, uint16_t *minor, bool *supported),
         (extension, major, minor, supported)) {
  if (!minor || !supported)
    return HSA_INVALID_ARGUMENT;
  *minor = 0;
  *supported = extension == EXTENSION_AMD_LOADER && major == 1;
  return HSA_OK;
}

HSA_CALL(core, 98, hsa_system_get_major_extension_table,
         (uint16_t extension, uint16_t major, size_t size, void *table),
         (extension, major, size, table)) {
  if (!table || !size)
    return HSA_INVALID_ARGUMENT;
  if (extension != EXTENSION_AMD_LOADER || major != 1)
    return HSA_ERROR;
  copy_loader_extension(table, size);
  return HSA_OK;
}
