#include "entry_points.h"

#include "host_memory.h"
#include "hsa_hooks.h"
#include "linker.h"
#include "monitor.h"
#include "queue.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

struct name {
  struct name *next;
  char text[];
};

// Returns whether the set lacked the text.
static bool add_name(struct name **set, const char *text) {
  monitor_enter();
  struct name *name = *set;
  while (name && strcmp(name->text, text) != 0)
    name = name->next;
  bool is_new = !name;
  if (is_new && (name = malloc(sizeof *name + strlen(text) + 1))) {
    strcpy(name->text, text);
    name->next = *set;
    *set = name;
  }
  monitor_exit();
  return is_new;
}

static void report_rival(const char *path) {
  static struct name *reported;
  // Before Java 22, each class loader has a copy of this library for its JNI methods.
  bool is_our_copy = strcmp(basename(path), "liboffloadprof.so") == 0;
  if (!is_our_copy && add_name(&reported, path))
    queue_note("%s links LLVM's own collector (libclang_rt.profile_rocm). If that writes device "
               "profiles too, merging them with offloadprof's counts each execution twice. Link "
               "the library without -fprofile-generate and -fprofile-instr-generate, or name "
               "-loffloadprof when linking it.",
               path);
}

void entry_points_report_rivals(void) {
  linker_each_exporter("__llvm_profile_offload_register_shadow_variable", report_rival);
}

// Asking HIP about a shadow can abort the process, and loads its code on the current device. So a
// shadow only switches the HSA hooks on, and they report the code on each device that gets it.
static void register_shadow(void *shadow) {
  static struct name *libraries;
  if (monitor_stopped())
    return;
  const char *path = linker_path_of(shadow);
  if (!add_name(&libraries, path ? path : ""))
    return;
  hsa_hooks_enable();
  entry_points_report_rivals();
  if (path)
    queue_push((struct offloadprof_event){
        .kind = OFFLOADPROF_SHADOW, .runtime = OFFLOADPROF_HSA, .text = path});
}

static uint64_t current_hip_device(void) {
  void *hip = linker_open_loaded("libamdhip64");
  if (!hip)
    return 0;
  int (*get_device)(int *) = dlsym(hip, "hipGetDevice");
  int device;
  bool known = get_device && get_device(&device) == 0;
  dlclose(hip);
  return known ? (uint64_t)device : 0;
}

// The compiler of the slotted layout passes no image, so that argument may be anything.
static void register_module(int load_result, void **module, const void *image) {
  uint64_t handle;
  if (monitor_stopped() || load_result != 0 ||
      host_memory_read(&handle, (uintptr_t)module, sizeof handle) != sizeof handle)
    return;
  if (!monitor_started()) {
    // Nobody can read the image while it is valid. The HSA hooks keep what Java will need.
    hsa_hooks_enable();
    return;
  }
  queue_ask((struct offloadprof_event){.kind = OFFLOADPROF_MODULE,
                                       .runtime = OFFLOADPROF_HSA,
                                       .image = image,
                                       .owner = current_hip_device(),
                                       .handle = handle},
            NULL, 0);
}

static void unregister_module(void *module) {
  if (monitor_started() && !monitor_stopped())
    queue_ask((struct offloadprof_event){.kind = OFFLOADPROF_MODULE_CLOSING,
                                         .runtime = OFFLOADPROF_HSA,
                                         .handle = (uintptr_t)module},
              NULL, 0);
}

// Returns 0 on success. Before Java starts there is nobody to write, but nothing is lost either.
static int collect(void) {
  if (!monitor_started() || monitor_stopped())
    return 0;
  return queue_ask((struct offloadprof_event){.kind = OFFLOADPROF_COLLECT}, NULL, 0) ? 0 : -1;
}

// Compilers have spelled these with "offload" and with "hip".
#define ENTRY_POINT(name, function)                                                                \
  OFFLOADPROF_EXPORT __typeof__(function) __llvm_profile_offload_##name                            \
      __attribute__((alias(#function)));                                                           \
  OFFLOADPROF_EXPORT __typeof__(function) __llvm_profile_hip_##name                                \
      __attribute__((alias(#function)))

ENTRY_POINT(register_shadow_variable, register_shadow);
ENTRY_POINT(register_section_shadow_variable, register_shadow);
ENTRY_POINT(register_dynamic_module, register_module);
ENTRY_POINT(unregister_dynamic_module, unregister_module);
ENTRY_POINT(collect_device_data, collect);
