// The protocol between hooks and Java, with host memory in place of a device's.
#include "check.h"
#include "monitor.h"
#include "objects.h"
#include "queue.h"

#include <pthread.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char device[] = "0123456789";

static struct place place_of(uint64_t handle) { return (struct place){OFFLOADPROF_HSA, 1, handle}; }

static struct offloadprof_range part(size_t offset, size_t size) {
  return (struct offloadprof_range){(uintptr_t)device + offset, size};
}

static void load(uint64_t handle) {
  struct blob *image = blob_create(1);
  objects_add(&(struct load){place_of(handle), handle, 0, part(0, 10), true}, image);
  blob_release(image);
  objects_await_answers(place_of(handle));
}

static bool unload(uint64_t handle, bool succeeds) {
  struct departure *departures;
  bool allowed = objects_begin_unload(place_of(handle), false, &departures);
  for (struct departure *d = departures; d && d->bytes; d = d->next) {
    for (size_t i = 0, offset = 0; i < d->range_count; offset += d->ranges[i++].size)
      memcpy(d->bytes->bytes + offset, (void *)d->ranges[i].address, d->ranges[i].size);
    d->copied = true;
  }
  objects_end_unload(departures, succeeds);
  return allowed;
}

static bool saved_is(uint64_t id, const char *expected) {
  uint64_t size;
  const void *saved = offloadprof_saved(id, &size);
  return saved && size == strlen(expected) && memcmp(saved, expected, size) == 0;
}

static void watch_two_parts(uint64_t id) {
  offloadprof_watch(id, (struct offloadprof_range[]){part(7, 2), part(1, 3)}, 2, 0);
}

static atomic_int steps_done;
static atomic_bool may_unload;

static void *load_and_unload(void *unloaded) {
  load(1);
  steps_done++;
  while (!may_unload)
    usleep(100);
  *(bool *)unloaded = unload(1, true);
  steps_done++;
  return NULL;
}

TEST(a_load_and_an_unload_both_wait_for_the_unpin) {
  offloadprof_start(0, NULL, PATIENT_MS);
  pthread_t thread;
  bool unloaded;
  pthread_create(&thread, NULL, load_and_unload, &unloaded);
  uint64_t id = await_event(OFFLOADPROF_LOADED).id;
  CHECK(offloadprof_pin(id));
  watch_two_parts(id);
  usleep(20000);
  CHECK(steps_done == 0);
  offloadprof_unpin(id);
  while (steps_done == 0)
    usleep(100);
  CHECK(offloadprof_pin(id));
  may_unload = true;
  usleep(20000);
  CHECK(steps_done == 1);
  offloadprof_unpin(id);
  CHECK(await_event(OFFLOADPROF_UNLOADED).id == id);
  pthread_join(thread, NULL);
  CHECK(unloaded && !offloadprof_pin(id) && saved_is(id, "78123"));
}

TEST(an_object_that_java_never_saw_is_saved_whole) {
  load(1);
  unload(1, true);
  memset(device, 0, sizeof device);
  uint64_t id = take_event(OFFLOADPROF_LOADED).id, size;
  CHECK(!offloadprof_pin(id));
  watch_two_parts(id);
  CHECK(take_event(OFFLOADPROF_UNLOADED).id == id && saved_is(id, "78123"));
  offloadprof_release(id);
  CHECK(!offloadprof_saved(id, &size));
}

TEST(ranges_outside_the_saved_memory_are_refused) {
  load(1);
  unload(1, true);
  uint64_t id = take_event(OFFLOADPROF_LOADED).id, size;
  struct offloadprof_range outside[] = {part(8, 3), part(-1UL, 2), part(1, -1UL)};
  for (size_t i = 0; i < 3; i++) {
    offloadprof_watch(id, &outside[i], 1, 0);
    CHECK(!offloadprof_saved(id, &size));
  }
}

static void *unload_pinned(void *unloaded) {
  *(bool *)unloaded = unload(1, true);
  return NULL;
}

TEST(a_pin_that_is_never_released_keeps_the_object_but_not_the_application) {
  load(1);
  offloadprof_start(0, NULL, IMPATIENT_MS);
  CHECK(offloadprof_pin(take_event(OFFLOADPROF_LOADED).id));
  pthread_t thread;
  bool unloaded;
  pthread_create(&thread, NULL, unload_pinned, &unloaded);
  pthread_join(thread, NULL);
  CHECK(!unloaded && queue_is_empty());
}

TEST(after_one_timeout_hooks_stop_waiting_for_a_silent_java) {
  offloadprof_start(0, NULL, IMPATIENT_MS);
  CHECK(queue_ask((struct offloadprof_event){.kind = OFFLOADPROF_COLLECT}, NULL, 7) == 7);
  offloadprof_start(0, NULL, PATIENT_MS);
  load(1);
  offloadprof_answer(take_event(OFFLOADPROF_COLLECT).id, 1); // too late, and harmless
  take_event(OFFLOADPROF_LOADED);
}

TEST(a_failed_unload_leaves_the_object_resident) {
  load(1);
  uint64_t id = take_event(OFFLOADPROF_LOADED).id;
  watch_two_parts(id);
  unload(1, false);
  CHECK(queue_is_empty() && offloadprof_pin(id));
}

TEST(a_forgotten_object_is_not_reported_again) {
  load(1);
  offloadprof_watch(take_event(OFFLOADPROF_LOADED).id, NULL, 0, 0);
  load(1);
  unload(1, true);
  CHECK(queue_is_empty() && !objects_exist(place_of(0)));
}

TEST(there_is_no_cap_on_objects) {
  enum { MANY = 3000 };
  for (uint64_t handle = 1; handle <= MANY; handle++) {
    load(handle);
    watch_two_parts(take_event(OFFLOADPROF_LOADED).id);
  }
  for (uint64_t handle = 1; handle <= MANY; handle++) {
    unload(handle, true);
    uint64_t id = take_event(OFFLOADPROF_UNLOADED).id;
    CHECK(saved_is(id, "78123"));
    offloadprof_release(id);
  }
}

int __llvm_profile_hip_collect_device_data(void);
void __llvm_profile_offload_register_shadow_variable(void *shadow);

TEST(a_forked_child_touches_no_lock) {
  offloadprof_start(0, NULL, PATIENT_MS);
  monitor_enter();
  pid_t child = fork();
  if (child == 0) {
    alarm(5);
    __llvm_profile_offload_register_shadow_variable(device);
    offloadprof_stop();
    _exit(__llvm_profile_hip_collect_device_data());
  }
  monitor_exit();
  int status;
  CHECK(waitpid(child, &status, 0) == child && status == 0);
}

static void *collect(void *result) {
  *(int *)result = __llvm_profile_hip_collect_device_data();
  return NULL;
}

TEST(collect_returns_what_java_answers_and_stop_ends_all_waits) {
  offloadprof_start(0, NULL, PATIENT_MS);
  pthread_t thread;
  int result;
  pthread_create(&thread, NULL, collect, &result);
  offloadprof_answer(await_event(OFFLOADPROF_COLLECT).id, 1);
  pthread_join(thread, NULL);
  CHECK(result == 0);

  pthread_create(&thread, NULL, collect, &result);
  await_event(OFFLOADPROF_COLLECT);
  offloadprof_stop();
  pthread_join(thread, NULL);
  CHECK(result == -1 && !offloadprof_await_event());
}
