#include "objects.h"

#include "monitor.h"
#include "queue.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum residence { RESIDENT, LEAVING, GONE };
enum interest { UNANSWERED, WATCHED, IGNORED };

struct object {
  uint64_t id;
  struct load load;
  enum residence residence;
  enum interest interest;
  unsigned pins;
  bool is_set_up; // answered, and unpinned since
  struct offloadprof_range *ranges;
  size_t range_count;
  uint64_t device_buffer;
  struct departure *departure; // once GONE
  struct blob *gathered;       // the ranges, if they were named after the copy
};

// Sorted by id, and guarded by the monitor.
static struct object *objects;
static size_t count, capacity;

static int compare_id(const void *id, const void *object) {
  uint64_t left = *(const uint64_t *)id, right = ((const struct object *)object)->id;
  return (left > right) - (left < right);
}

// The result is valid until the monitor is released or waited on.
static struct object *find(uint64_t id) {
  return count ? bsearch(&id, objects, count, sizeof *objects, compare_id) : NULL;
}

static bool matches(const struct object *object, struct place pattern) {
  const struct place *place = &object->load.place;
  return object->residence != GONE && place->runtime == pattern.runtime &&
         (!pattern.owner || place->owner == pattern.owner) &&
         (!pattern.container || place->container == pattern.container);
}

static bool any(struct place pattern, bool (*test)(const struct object *)) {
  for (size_t i = 0; i < count; i++) {
    if (matches(&objects[i], pattern) && (!test || test(&objects[i])))
      return true;
  }
  return false;
}

static bool is_resident(const struct object *object) { return object->residence == RESIDENT; }
static bool is_pinned(const struct object *object) { return object->pins > 0; }
static bool awaits_java(const struct object *object) { return !object->is_set_up; }

// The caller holds the monitor.
static void wait_while_any(struct place pattern, bool (*test)(const struct object *)) {
  if (!any(pattern, test))
    return;
  monitor_exit();
  struct timespec deadline = monitor_hook_deadline();
  monitor_enter();
  while (any(pattern, test) && monitor_wait_for_java(&deadline)) {
  }
}

static void erase(struct object *object) {
  free(object->ranges);
  departure_free(object->departure);
  blob_release(object->gathered);
  count--;
  memmove(object, object + 1, (size_t)(objects + count - object) * sizeof *object);
}

static bool make_room(void) {
  if (count < capacity)
    return true;
  size_t larger = capacity ? 2 * capacity : 16;
  struct object *moved = reallocarray(objects, larger, sizeof *objects);
  if (!moved)
    return false;
  objects = moved;
  capacity = larger;
  return true;
}

static bool is_known(const struct load *load) {
  for (size_t i = 0; i < count; i++) {
    const struct object *object = &objects[i];
    if (object->load.handle == load->handle && object->load.load_delta == load->load_delta &&
        object->load.place.runtime == load->place.runtime &&
        (load->is_new ? is_resident(object) : object->residence != GONE))
      return true;
  }
  return false;
}

void objects_add(const struct load *load, struct blob *image) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  if (image) // A GPU runtime is up, so this will run before its own exit handlers.
    pthread_once(&once, offloadprof_watch_exit);

  monitor_enter();
  if (!is_known(load) && make_room()) {
    uint64_t id = queue_new_id();
    struct offloadprof_event event = {.kind = OFFLOADPROF_LOADED,
                                      .runtime = load->place.runtime,
                                      .id = id,
                                      .owner = load->place.owner,
                                      .handle = load->handle,
                                      .load_delta = load->load_delta};
    bool queued = image && queue_push_locked(event, image);
    objects[count++] = (struct object){
        .id = id, .load = *load, .interest = queued ? UNANSWERED : IGNORED, .is_set_up = !queued};
  }
  monitor_exit();
}

void objects_forget_ignored(struct place pattern) {
  monitor_enter();
  for (size_t i = count; i-- > 0;) {
    if (matches(&objects[i], pattern) && is_resident(&objects[i]) &&
        objects[i].interest == IGNORED && !objects[i].pins)
      erase(&objects[i]);
  }
  monitor_exit();
}

bool objects_exist(struct place pattern) {
  monitor_enter();
  bool found = any(pattern, NULL);
  monitor_exit();
  return found;
}

void objects_await_answers(struct place pattern) {
  monitor_enter();
  wait_while_any(pattern, awaits_java);
  monitor_exit();
}

static struct departure *create_departure(const struct object *object) {
  struct departure *departure = object->interest == UNANSWERED && object->load.extent.size
                                    ? departure_create(&object->load.extent, 1)
                                    : departure_create(object->ranges, object->range_count);
  if (departure) {
    departure->id = object->id;
    departure->owner = object->load.place.owner;
    departure->device_buffer = object->device_buffer;
  }
  return departure;
}

bool objects_begin_unload(struct place pattern, bool forced, struct departure **departures) {
  *departures = NULL;
  monitor_enter();
  wait_while_any(pattern, is_pinned);
  bool allowed = forced || !any(pattern, is_pinned);
  for (size_t i = count; allowed && i-- > 0;) {
    struct object *object = &objects[i];
    if (!matches(object, pattern) || !is_resident(object))
      continue;
    struct departure *departure = create_departure(object);
    if (!departure) {
      erase(object); // losing its counts is better than reading freed memory
      continue;
    }
    object->residence = LEAVING;
    departure->next = *departures;
    *departures = departure;
  }
  monitor_exit();
  return allowed;
}

void objects_end_unload(struct departure *departures, bool gone) {
  monitor_enter();
  while (departures) {
    struct departure *departure = departures;
    departures = departure->next;
    struct object *object = find(departure->id);
    if (!gone) {
      object->residence = RESIDENT;
      departure_free(departure);
      continue;
    }
    object->residence = GONE;
    object->departure = departure;
    struct offloadprof_event event = {
        .kind = OFFLOADPROF_UNLOADED, .runtime = object->load.place.runtime, .id = object->id};
    if (object->interest == IGNORED || !queue_push_locked(event, NULL))
      erase(object);
  }
  monitor_exit();
}

void objects_lose(struct place pattern) {
  struct departure *departures;
  objects_begin_unload(pattern, true, &departures);
  objects_end_unload(departures, true);
}

void offloadprof_watch(uint64_t id, const struct offloadprof_range *ranges, size_t range_count,
                       uint64_t device_buffer) {
  struct offloadprof_range *copy = range_count ? calloc(range_count, sizeof *ranges) : NULL;
  if (copy)
    memcpy(copy, ranges, range_count * sizeof *ranges);

  monitor_enter();
  monitor_java_is_alive(false);
  struct object *object = find(id);
  if (object) {
    free(object->ranges);
    object->ranges = copy;
    object->range_count = copy ? range_count : 0;
    object->device_buffer = device_buffer;
    object->interest = range_count ? WATCHED : IGNORED;
    object->is_set_up |= !object->pins;
    if (object->interest == IGNORED && object->residence == GONE)
      erase(object);
  } else {
    free(copy);
  }
  monitor_exit();
}

int offloadprof_pin(uint64_t id) {
  struct timespec deadline = monitor_deadline();
  monitor_enter();
  struct object *object;
  bool patient = true;
  while ((object = find(id)) && object->residence == LEAVING && patient)
    patient = monitor_wait_until(&deadline);
  // Once stopped, unloads go unseen.
  bool pinned = object && is_resident(object) && !monitor_stopped();
  if (pinned)
    object->pins++;
  monitor_exit();
  return pinned;
}

void offloadprof_unpin(uint64_t id) {
  monitor_enter();
  monitor_java_is_alive(false);
  struct object *object = find(id);
  if (object && object->pins && --object->pins == 0)
    object->is_set_up = object->interest != UNANSWERED;
  monitor_exit();
}

const void *offloadprof_saved(uint64_t id, uint64_t *size) {
  monitor_enter();
  struct object *object = find(id);
  if (object && object->departure && !object->gathered)
    object->gathered = departure_gather(object->departure, object->ranges, object->range_count);
  const struct blob *saved = object ? object->gathered : NULL;
  monitor_exit();
  *size = saved ? saved->size : 0;
  return saved ? saved->bytes : NULL;
}

void offloadprof_release(uint64_t id) {
  monitor_enter();
  struct object *object = find(id);
  if (object && object->residence == GONE)
    erase(object);
  monitor_exit();
}
