#include "hsa_hooks.h"

#include "hsa_api.h"
#include "image.h"
#include "linker.h"
#include "monitor.h"
#include "objects.h"
#include "queue.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char LIBRARY_PREFIX[] = "libhsa-runtime64";

static atomic_bool enabled;
static atomic_bool has_adopted; // so unloads matter even if it is not enabled
static atomic_bool is_tool;     // ROCr called OnLoad
static atomic_bool redirected;  // it did not, or not yet
static const struct hsa_functions *_Atomic hsa;

static bool sees_unloads(void) { return (enabled || has_adopted) && hsa && !monitor_stopped(); }
static bool active(void) { return enabled && sees_unloads(); }

// Racing threads each make a table, since waiting for each other could deadlock with dlopen.
static void *bind_runtime(void) {
  void *library = linker_open_loaded(LIBRARY_PREFIX);
  struct blob *storage = library && !hsa ? blob_create(sizeof *hsa) : NULL;
  if (!storage)
    return library;
  struct hsa_functions *found = (struct hsa_functions *)storage->bytes;
  bool complete =
      (found->init = dlsym(library, "hsa_init")) &&
      (found->shut_down = dlsym(library, "hsa_shut_down")) &&
      (found->extension_table = dlsym(library, "hsa_system_get_major_extension_table")) &&
      (found->executable_info = dlsym(library, "hsa_executable_get_info")) &&
      (found->memory_copy = dlsym(library, "hsa_memory_copy")) &&
      (found->memory_free = dlsym(library, "hsa_memory_free"));
  const struct hsa_functions *none = NULL;
  if (!complete || !atomic_compare_exchange_strong(&hsa, &none, found))
    blob_release(storage);
  return library;
}

struct discovery {
  struct hsa_loader_table loader;
  bool is_new;
  struct blob *wanted; // to adopt; otherwise all code is of interest
  bool found_wanted;
};

// Fails, without starting it, if the runtime is not running.
static bool begin_discovery(struct discovery *discovery, bool is_new) {
  *discovery = (struct discovery){.is_new = is_new};
  return hsa->extension_table(HSA_EXTENSION_AMD_LOADER, 1, sizeof discovery->loader,
                              &discovery->loader) == HSA_SUCCESS &&
         discovery->loader.iterate_code_objects && discovery->loader.code_object_info;
}

static struct place place_of(uint64_t executable) {
  return (struct place){.runtime = OFFLOADPROF_HSA, .container = executable};
}

static bool device_has(const struct load *load, const struct blob *elf, const Elf64_Phdr *part) {
  uint64_t address = part->p_vaddr + (uint64_t)load->load_delta, size = part->p_filesz;
  uint64_t offset = address - load->extent.address;
  if (offset > load->extent.size || size > load->extent.size - offset ||
      part->p_offset > elf->size || size > elf->size - part->p_offset)
    return false;
  struct blob *copy = blob_create(size);
  bool same = copy && hsa->memory_copy(copy->bytes, (const void *)address, size) == HSA_SUCCESS &&
              memcmp(copy->bytes, elf->bytes + part->p_offset, size) == 0;
  blob_release(copy);
  return same;
}

// The loader's pointer to the image may be stale. But the notes are on the device too, and they
// hold the build id and a description of each kernel.
static bool is_load_of(const struct load *load, const struct blob *elf) {
  const Elf64_Ehdr *header = (const void *)elf->bytes;
  if (elf->size < sizeof *header || header->e_phoff > elf->size ||
      header->e_phnum > (elf->size - header->e_phoff) / sizeof(Elf64_Phdr))
    return false;
  bool has_notes = false;
  for (size_t i = 0; i < header->e_phnum; i++) {
    Elf64_Phdr part;
    memcpy(&part, elf->bytes + header->e_phoff + i * sizeof part, sizeof part);
    if (part.p_type == PT_NOTE && !device_has(load, elf, &part))
      return false;
    has_notes |= part.p_type == PT_NOTE;
  }
  return has_notes;
}

static hsa_status discover_code_object(uint64_t executable, uint64_t code_object, void *data) {
  struct discovery *discovery = data;
  __auto_type info = discovery->loader.code_object_info;
  struct load load = {
      .place = place_of(executable), .handle = executable, .is_new = discovery->is_new};
  uint64_t address, size;
  if (info(code_object, HSA_CODE_OBJECT_AGENT, &load.place.owner) ||
      info(code_object, HSA_CODE_OBJECT_MEMORY_BASE, &address) ||
      info(code_object, HSA_CODE_OBJECT_MEMORY_SIZE, &size) ||
      info(code_object, HSA_CODE_OBJECT_LOAD_DELTA, &load.load_delta) ||
      info(code_object, HSA_CODE_OBJECT_LOAD_BASE, &load.extent.address) ||
      info(code_object, HSA_CODE_OBJECT_LOAD_SIZE, &load.extent.size))
    return HSA_SUCCESS; // it is on no device

  if (discovery->wanted) {
    if (is_load_of(&load, discovery->wanted)) {
      discovery->found_wanted = true;
      objects_forget_ignored(load.place);
      objects_add(&load, discovery->wanted);
    }
    return HSA_SUCCESS;
  }

  // The loader keeps only a pointer, to memory that its owner may have freed since the load.
  struct image image = image_from_elf(address, size);
  static atomic_bool warned;
  if (image.verdict == IMAGE_UNREADABLE && !atomic_exchange(&warned, true))
    queue_note("GPU code was loaded before the profiler started, and its image has been freed, so "
               "it is profiled only if it is passed to registerModule. Start the profiler earlier, "
               "or use -javaagent.");
  objects_add(&load, image.copy);
  blob_release(image.copy);
  return HSA_SUCCESS;
}

static hsa_status discover_if_unknown(uint64_t executable, void *data) {
  struct discovery *discovery = data;
  int state;
  // ROCr lists each destroyed executable as 0. One that is not frozen is not on the device yet.
  if (executable && (discovery->wanted || !objects_exist(place_of(executable))) &&
      hsa->executable_info(executable, HSA_EXECUTABLE_INFO_STATE, &state) == HSA_SUCCESS &&
      state == HSA_EXECUTABLE_STATE_FROZEN)
    discovery->loader.iterate_code_objects(executable, discover_code_object, discovery);
  return HSA_SUCCESS;
}

// No kernel of it is running: HIP destroys an executable only after its last launch has ended.
static void save(struct departure *departures) {
  for (struct departure *departure = departures; departure; departure = departure->next) {
    departure->copied = departure->bytes != NULL;
    for (size_t i = 0, offset = 0; departure->copied && i < departure->range_count; i++) {
      struct offloadprof_range range = departure->ranges[i];
      departure->copied = hsa->memory_copy(departure->bytes->bytes + offset,
                                           (const void *)range.address, range.size) == HSA_SUCCESS;
      offset += range.size;
    }
  }
}

static void end_unload(struct departure *departures, bool gone) {
  for (struct departure *departure = departures; gone && departure; departure = departure->next) {
    if (departure->device_buffer)
      hsa->memory_free((void *)departure->device_buffer);
  }
  objects_end_unload(departures, gone);
}

static hsa_status freeze(hsa_freeze_function *next, uint64_t executable, const char *options) {
  hsa_status status = next(executable, options);
  struct discovery discovery;
  if (status == HSA_SUCCESS && active() && begin_discovery(&discovery, true)) {
    discovery.loader.iterate_code_objects(executable, discover_code_object, &discovery);
    objects_await_answers(place_of(executable));
  }
  return status;
}

static hsa_status destroy(hsa_destroy_function *next, uint64_t executable) {
  if (!executable || !sees_unloads())
    return next(executable);
  struct discovery discovery;
  if (enabled && begin_discovery(&discovery, false))
    discover_if_unknown(executable, &discovery);

  struct departure *departures;
  if (!objects_begin_unload(place_of(executable), false, &departures))
    return HSA_SUCCESS; // left loaded: Java would crash reading it, and can still collect it
  save(departures);
  hsa_status status = next(executable);
  end_unload(departures, status == HSA_SUCCESS);
  return status;
}

// The supported way in. At its start ROCr calls OnLoad once in each library that HSA_TOOLS_LIB
// names and, since ROCm 5.3, in each loaded library that exports this symbol.
OFFLOADPROF_EXPORT const uint32_t HSA_AMD_TOOL_PRIORITY = 1000;

static struct {
  hsa_freeze_function *freeze;
  hsa_destroy_function *destroy;
} in_table, exported;

static hsa_status table_freeze(uint64_t executable, const char *options) {
  return freeze(in_table.freeze, executable, options);
}

static hsa_status table_destroy(uint64_t executable) {
  return destroy(in_table.destroy, executable);
}

OFFLOADPROF_EXPORT bool OnLoad(struct hsa_api_table *table, uint64_t version, uint64_t failed_count,
                               const char *const *failed_tools) {
  (void)version, (void)failed_count, (void)failed_tools;
  if (monitor_stopped() || !bind_runtime())
    return false;
  in_table.freeze = table->core->executable_freeze;
  in_table.destroy = table->core->executable_destroy;
  table->core->executable_freeze = table_freeze;
  table->core->executable_destroy = table_destroy;
  is_tool = true;
  return true;
}

// The last hsa_shut_down frees the remaining executables without destroying them one by one.
OFFLOADPROF_EXPORT void OnUnload(void) {
  if (sees_unloads()) {
    struct departure *departures;
    objects_begin_unload(place_of(0), true, &departures);
    save(departures);
    end_unload(departures, true);
  }
  is_tool = false;
}

// The other way in: ROCr calls no OnLoad if it is running already, or if a rocprofiler-sdk tool is
// attached.
static hsa_status exported_freeze(uint64_t executable, const char *options) {
  return is_tool ? exported.freeze(executable, options)
                 : freeze(exported.freeze, executable, options);
}

static hsa_status exported_destroy(uint64_t executable) {
  return is_tool ? exported.destroy(executable) : destroy(exported.destroy, executable);
}

static void redirect_unless_tool(void) {
  static const struct redirection REDIRECTIONS[] = {
      {"hsa_executable_freeze", exported_freeze, (void **)&exported.freeze},
      {"hsa_executable_destroy", exported_destroy, (void **)&exported.destroy},
  };
  void *library = is_tool || redirected ? NULL : bind_runtime();
  if (!library || atomic_exchange(&redirected, true))
    return;
  if (!hsa || !linker_redirect(library, REDIRECTIONS, sizeof REDIRECTIONS / sizeof *REDIRECTIONS))
    queue_note("The HSA runtime in this process cannot be hooked, so HIP code may be missed. Start "
               "the profiler before the first HIP call, or use -javaagent.");
}

// By soname, which finds the copy in this process although its file is gone. A child process
// inherits the name but has no such library, and ROCr passes over a tool that it cannot load.
static void add_to_tools(void) {
  static const char VARIABLE[] = "HSA_TOOLS_LIB", SONAME[] = "liboffloadprof.so";
  const char *others = getenv(VARIABLE) ?: "";
  char *tools;
  if (!strstr(others, SONAME) &&
      asprintf(&tools, "%s%s%s", others, *others ? " " : "", SONAME) > 0) {
    // With a rocprofiler-sdk tool attached, ROCr starts no other tool unless it is told to.
    // If that tool is among the others, it would then be started twice.
    if (!*others)
      setenv("HSA_TOOLS_ROCPROFILER_V1_TOOLS", "1", false);
    setenv(VARIABLE, tools, true);
    free(tools);
  }
}

void hsa_hooks_enable(void) {
  enabled = true;
  redirect_unless_tool();
  if (!hsa)
    add_to_tools();
}

// Returns whether it found what is wanted.
static bool scan(struct blob *wanted) {
  redirect_unless_tool();
  struct discovery discovery;
  if (!sees_unloads() || !begin_discovery(&discovery, false) ||
      !discovery.loader.iterate_executables)
    return false;
  discovery.wanted = wanted;
  // ROCr says that it is running from the first moment of another thread's hsa_init, before it has
  // a loader. Taking a reference waits for the rest, and keeps it running meanwhile.
  if (hsa->init() == HSA_SUCCESS) {
    discovery.loader.iterate_executables(discover_if_unknown, &discovery);
    hsa->shut_down();
  }
  return discovery.found_wanted;
}

void hsa_hooks_scan(void) {
  if (enabled)
    scan(NULL);
}

int offloadprof_adopt(const void *elf, size_t size) {
  has_adopted = true;
  struct blob *wanted = blob_copy(elf, size);
  bool found = wanted && scan(wanted);
  blob_release(wanted);
  return found;
}
