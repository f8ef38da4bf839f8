#include "gpu.h"

#include <elf.h>
#include <stdlib.h>
#include <string.h>

static void *hip;

static void open_hip(void) { hip = open_library("./libamdhip64.so.6", RTLD_LAZY); }

static word load_and_count(const char *path, unsigned threads) {
  word module, kernel;
  CALL(hip, hipModuleLoad, (word)&module, (word)path);
  CALL(hip, hipModuleGetFunction, (word)&kernel, module, (word) "count");
  CALL(hip, hipModuleLaunchKernel, kernel, 1, 1, 1, threads, 1, 1);
  return module;
}

static struct offloadprof_range counter_of(word module) {
  struct offloadprof_range range;
  CALL(hip, hipModuleGetGlobal, (word)&range.address, (word)&range.size, module,
       (word) "__profc_first");
  return range;
}

static uint64_t watch_next(struct offloadprof_range range, word buffer) {
  struct offloadprof_event event = take_event(OFFLOADPROF_LOADED);
  CHECK(event.runtime == OFFLOADPROF_HSA && memcmp(event.image, ELFMAG, SELFMAG) == 0);
  offloadprof_watch(event.id, &range, 1, buffer);
  return event.id;
}

static void check_one_life(unsigned threads) {
  word module = load_and_count("counting.co", threads);
  watch_next(counter_of(module), 0);
  offloadprof_scan();
  CHECK(queue_is_empty());
  CALL(hip, hipModuleUnload, module);
  CHECK(take_saved() == threads && queue_is_empty());
}

TEST(hip_that_is_loaded_later_calls_the_tool) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  check_one_life(10);
  check_one_life(20);
}

TEST(hip_that_is_loaded_but_not_running_is_hooked_and_not_started) {
  open_hip();
  start_hooks(OFFLOADPROF_HSA, NULL);
  offloadprof_scan();
  CHECK(mock_calls("hsa_init") == 0);
  check_one_life(10);
}

TEST(hip_that_is_running_has_its_code_listed_and_later_code_caught) {
  open_hip();
  word module = load_and_count("counting.co", 7);
  start_hooks(OFFLOADPROF_HSA, NULL);
  offloadprof_scan();
  watch_next(counter_of(module), 0);
  CALL(hip, hipModuleUnload, module);
  CHECK(take_saved() == 7);
  check_one_life(10);
}

TEST(hip_code_that_is_first_seen_at_its_unload_is_not_lost) {
  open_hip();
  word module = load_and_count("counting.co", 7);
  struct offloadprof_range counter = counter_of(module);
  CALL(hip, hipDeviceSynchronize, 0);
  start_hooks(OFFLOADPROF_HSA, NULL);
  CALL(hip, hipModuleUnload, module);
  CHECK(!offloadprof_pin(watch_next(counter, 0)));
  CHECK(take_saved() == 7);
}

TEST(hip_may_destroy_code_later_on_its_own_thread) {
  setenv("MOCK_GPU_DESTROY", "thread", true);
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  check_one_life(10);
}

TEST(plain_hip_code_is_dismissed_in_c) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  word module = load_and_count("plain.co", 1);
  offloadprof_scan();
  CALL(hip, hipDeviceSynchronize, 0);
  CALL(hip, hipModuleUnload, module);
  CHECK(queue_is_empty() && mock_calls("hsa_memory_copy") == 0);
}

TEST(a_failed_hsa_copy_is_reported_and_the_unload_goes_on) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  word module = load_and_count("counting.co", 1);
  uint64_t id = watch_next(counter_of(module), 0), size;
  mock_inject("hsa_memory_copy=fail");
  CALL(hip, hipModuleUnload, module);
  await_event(OFFLOADPROF_UNLOADED);
  CHECK(!offloadprof_saved(id, &size) && mock_count("mock_gpu_loaded_code_objects") == 0);
}

TEST(shutting_hsa_down_saves_what_is_still_loaded) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  watch_next(counter_of(load_and_count("counting.co", 5)), 0);
  CALL(hip, hipDeviceSynchronize, 0);
  CALL(hip, hsa_shut_down, 0);
  CHECK(take_saved() == 5);
}

void __llvm_profile_offload_register_dynamic_module(int result, word *module, const void *image);
void __llvm_profile_hip_unregister_dynamic_module(word module);

TEST(a_dynamic_module_is_reported_with_its_device) {
  setenv("MOCK_GPU_HIP_DEVICES", "gfx1100,gfx1100", true);
  start_hooks(0, NULL);
  open_hip();
  CALL(hip, hipSetDevice, 1);
  word module = load_and_count("counting.co", 1);
  __llvm_profile_offload_register_dynamic_module(1, &module, "failed");
  __llvm_profile_offload_register_dynamic_module(0, NULL, "no handle");
  __llvm_profile_offload_register_dynamic_module(0, &module, "image");
  struct offloadprof_event event = take_event(OFFLOADPROF_MODULE);
  CHECK(event.handle == module && event.owner == 1 && strcmp(event.image, "image") == 0);
  __llvm_profile_hip_unregister_dynamic_module(module);
  CHECK(take_event(OFFLOADPROF_MODULE_CLOSING).handle == module);
}

TEST(stopped_hsa_hooks_do_nothing) {
  start_hooks(OFFLOADPROF_HSA, NULL);
  open_hip();
  word module = load_and_count("counting.co", 1);
  watch_next(counter_of(module), 0);
  offloadprof_stop();
  CALL(hip, hipDeviceSynchronize, 0);
  CALL(hip, hipModuleUnload, module);
  load_and_count("counting.co", 1);
  CHECK(queue_is_empty() && mock_calls("hsa_memory_copy") == 0);
}
