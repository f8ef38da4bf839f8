#include "cuda_tracker.h"

#include "queue.h"

#include <pthread.h>
#include <stdlib.h>

// An instrumented library, a context, or a green context.
struct node {
  struct node *next;
  cu_handle handle;
  struct blob *image;   // of a library
  unsigned retains;     // of a primary context: those seen, so at most the driver's count
  int device;           // of a green context
  cu_handle as_context; // of a green context: its handle where a CUcontext is wanted
};

// Guards the lists. Held while a library is loaded into a context, so that neither goes away, and
// while a primary context's reference count changes.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct node *libraries, *contexts, *green_contexts;

static struct place place_of(cu_handle context, cu_handle container) {
  return (struct place){OFFLOADPROF_CUDA, context, container};
}

static struct node **link_to(struct node **list, cu_handle handle) {
  while (*list && (*list)->handle != handle)
    list = &(*list)->next;
  return list;
}

// NULL if there is no memory.
static struct node *find_or_add(struct node **list, cu_handle handle) {
  struct node **link = link_to(list, handle);
  if (!*link && (*link = calloc(1, sizeof **link)))
    (*link)->handle = handle;
  return *link;
}

static void drop(struct node **list, cu_handle handle) {
  struct node **link = link_to(list, handle), *node = *link;
  if (node) {
    *link = node->next;
    blob_release(node->image);
    free(node);
  }
}

enum state { ENDED, ALIVE, UNKNOWN };

static enum state primary_state(int device) {
  unsigned flags;
  int active;
  if (cuda.cuDevicePrimaryCtxGetState(device, &flags, &active) != CU_SUCCESS)
    return UNKNOWN;
  return active ? ALIVE : ENDED;
}

// Never makes the context: the handle is 0 unless somebody else has.
static enum state find_primary(int device, cu_handle *context) {
  *context = 0;
  enum state state = primary_state(device);
  if (state != ALIVE)
    return state;
  if (cuda.cuDevicePrimaryCtxRetain(context, device) != CU_SUCCESS)
    return UNKNOWN;
  cuda.cuDevicePrimaryCtxRelease_v2(device);
  return ALIVE;
}

// A green context is a share of the primary context, whose modules outlive it. Needs the lock.
static cu_handle owner_of_modules(cu_handle context) {
  cu_handle primary;
  for (const struct node *green = green_contexts; green; green = green->next) {
    if (green->as_context == context && find_primary(green->device, &primary) == ALIVE)
      return primary;
  }
  return context;
}

// Objects whose context may be gone are given up, since other data may come to lie in their place.
static bool is_given_up(enum state state) {
  if (state == UNKNOWN)
    queue_note("The CUDA driver did not tell whether a context has ended, so later counts of the "
               "modules that are loaded now may be missing. Load them again.");
  return state != ALIVE;
}

// The driver would wait for the first launch, which no hook sees.
static void load_into(cu_handle context, const struct node *library) {
  struct load load = {.place = place_of(context, library->handle)};
  if (!objects_exist(load.place) && (load.handle = cuda_driver_module_of(library->handle, context)))
    objects_add(&load, library->image);
}

static void load_all_into(cu_handle context) {
  for (const struct node *library = libraries; library; library = library->next)
    load_into(context, library);
}

static void load_everywhere(const struct node *library) {
  int device_count;
  if (cuda.cuDeviceGetCount(&device_count) != CU_SUCCESS)
    return;
  cu_handle context;
  for (int device = 0; device < device_count; device++) {
    if (find_primary(device, &context) == ALIVE)
      load_into(context, library);
  }
  for (const struct node *known = contexts; known; known = known->next) {
    if (!known->retains)
      load_into(known->handle, library);
  }
}

void cuda_tracker_module_loaded(cu_handle module, struct image image) {
  objects_lose(place_of(0, module)); // an earlier owner of the handle
  struct load load = {.place = place_of(0, module), .handle = module, .is_new = true};
  if (image.copy && cuda.cuCtxGetCurrent(&load.place.owner) == CU_SUCCESS) {
    pthread_mutex_lock(&lock);
    load.place.owner = owner_of_modules(load.place.owner);
    pthread_mutex_unlock(&lock);
    objects_add(&load, image.copy);
    objects_await_answers(load.place);
  } else if (image.copy) {
    queue_note("A CUDA module is not profiled: the driver did not name its context. Pass it to "
               "registerModule.");
  }
  blob_release(image.copy);
}

static bool is_instrumented(struct image image) {
  struct offloadprof_event question = {.kind = OFFLOADPROF_INSPECT, .runtime = OFFLOADPROF_CUDA};
  return image.copy && (image.verdict == IMAGE_INSTRUMENTED || queue_ask(question, image.copy, 1));
}

void cuda_tracker_library_loaded(cu_handle handle, struct image image) {
  if (is_instrumented(image)) {
    pthread_mutex_lock(&lock);
    struct node *library = find_or_add(&libraries, handle);
    if (library) {
      blob_release(library->image);
      library->image = blob_retain(image.copy);
      load_everywhere(library);
      cu_handle current; // may be older than the hooks
      if (cuda.cuCtxGetCurrent(&current) == CU_SUCCESS && current)
        load_into(owner_of_modules(current), library);
    }
    pthread_mutex_unlock(&lock);
    objects_await_answers(place_of(0, handle));
  }
  blob_release(image.copy);
}

void cuda_tracker_context_created(cu_handle context) {
  pthread_mutex_lock(&lock);
  find_or_add(&contexts, context);
  load_all_into(context);
  pthread_mutex_unlock(&lock);
  objects_await_answers(place_of(context, 0));
}

// Returns false if Java keeps an object pinned, and the unload is not forced.
static bool begin_unload(struct place pattern, bool forced, struct departure **departures) {
  objects_await_answers(pattern); // only Java can tell what to copy
  bool allowed = objects_begin_unload(pattern, forced, departures);
  cuda_driver_save(*departures);
  return allowed;
}

cu_result cuda_tracker_unload(cu_result (*unload)(cu_handle), cu_handle handle) {
  if (!handle)
    return unload(handle);
  pthread_mutex_lock(&lock);
  const struct node *library = *link_to(&libraries, handle);
  if (library)
    load_everywhere(library);
  drop(&libraries, handle);
  pthread_mutex_unlock(&lock);

  struct departure *departures;
  if (!begin_unload(place_of(0, handle), false, &departures))
    return CU_SUCCESS; // left loaded: Java is using the handle, and can still collect it
  cu_result result = unload(handle);
  if (result == CU_SUCCESS)
    cuda_driver_free_buffers(departures);
  objects_end_unload(departures, result == CU_SUCCESS);
  return result;
}

// A detach ends the context only if it is the last. The context is current, and is popped if so.
static enum state state_after_detach(cu_handle context) {
  cu_handle current;
  if (cuda.cuCtxGetCurrent(&current) != CU_SUCCESS)
    return UNKNOWN;
  if (current != context)
    return ENDED;
  // It may have been on the stack twice.
  cu_handle stream;
  cu_result result = cuda.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
  if (result == CU_SUCCESS)
    cuda.cuStreamDestroy_v2(stream);
  return result == CU_SUCCESS ? ALIVE : result == CU_CONTEXT_IS_DESTROYED ? ENDED : UNKNOWN;
}

static cu_result end_context(cu_result (*end)(cu_handle), cu_handle context, bool is_detach) {
  if (!context)
    return end(context);
  pthread_mutex_lock(&lock);
  load_all_into(context);
  bool was_known = *link_to(&contexts, context);
  drop(&contexts, context);
  pthread_mutex_unlock(&lock);
  struct departure *departures;
  begin_unload(place_of(context, 0), true, &departures);
  cu_result result = end(context); // frees the buffers too
  bool gone = result == CU_SUCCESS && (!is_detach || is_given_up(state_after_detach(context)));
  objects_end_unload(departures, gone);
  if (was_known && !gone)
    cuda_tracker_context_created(context);
  return result;
}

cu_result cuda_tracker_destroy_context(cu_result (*destroy)(cu_handle), cu_handle context) {
  return end_context(destroy, context, false);
}

cu_result cuda_tracker_detach_context(cu_result (*detach)(cu_handle), cu_handle context) {
  return end_context(detach, context, true);
}

cu_result cuda_tracker_retain_primary(cu_result (*retain)(cu_handle *, int), cu_handle *context,
                                      int device) {
  pthread_mutex_lock(&lock);
  cu_result result = retain(context, device);
  struct node *node = result == CU_SUCCESS ? find_or_add(&contexts, *context) : NULL;
  if (node) {
    node->retains++;
    load_all_into(*context);
  }
  pthread_mutex_unlock(&lock);
  if (node)
    objects_await_answers(place_of(*context, 0));
  return result;
}

void cuda_tracker_green_created(cu_handle handle, int device) {
  pthread_mutex_lock(&lock);
  cu_handle context;
  struct node *green = find_or_add(&green_contexts, handle);
  struct node *primary =
      green && find_primary(device, &context) == ALIVE ? find_or_add(&contexts, context) : NULL;
  if (green)
    green->device = device;
  if (primary) {
    primary->retains++;
    load_all_into(context);
  }
  pthread_mutex_unlock(&lock);
  if (primary)
    objects_await_answers(place_of(context, 0));
}

void cuda_tracker_green_converted(cu_handle handle, cu_handle context) {
  pthread_mutex_lock(&lock);
  struct node *green = *link_to(&green_contexts, handle);
  if (green)
    green->as_context = context;
  pthread_mutex_unlock(&lock);
}

// One of the driver's calls that may end a primary context.
struct ending {
  cu_result (*of_device)(int);
  cu_result (*of_green)(cu_handle);
  cu_handle green;
};

static void forget_primaries(void) {
  for (struct node **link = &contexts; *link;) {
    if ((*link)->retains)
      drop(link, (*link)->handle);
    else
      link = &(*link)->next;
  }
}

// The driver does not tell whether a release is the last. Unless we have seen another reference,
// the objects are saved first, and put back if the context outlives the call.
static cu_result end_primary(struct ending end, int device, bool is_reset) {
  pthread_mutex_lock(&lock);
  cu_handle context; // if unknown, 0 stands for every context
  enum state before = find_primary(device, &context);
  struct node *node = *link_to(&contexts, context);
  bool may_die = before != ENDED && (is_reset || !node || node->retains <= 1);
  struct departure *departures = NULL;
  if (may_die) {
    if (context)
      load_all_into(context);
    begin_unload(place_of(context, 0), true, &departures);
  }

  cu_result result = end.of_device ? end.of_device(device) : end.of_green(end.green);
  bool gone = before != ENDED && result == CU_SUCCESS &&
              is_given_up(before == UNKNOWN ? UNKNOWN
                          : is_reset        ? ENDED
                                            : primary_state(device));
  objects_end_unload(departures, gone);
  if (gone)
    objects_lose(place_of(context, 0));
  if (before == UNKNOWN)
    forget_primaries();
  else if (gone || may_die)
    drop(&contexts, context);
  else if (node && result == CU_SUCCESS)
    node->retains--;
  pthread_mutex_unlock(&lock);
  return result;
}

cu_result cuda_tracker_release_primary(cu_result (*release)(int), int device) {
  return end_primary((struct ending){.of_device = release}, device, false);
}

cu_result cuda_tracker_reset_primary(cu_result (*reset)(int), int device) {
  return end_primary((struct ending){.of_device = reset}, device, true);
}

cu_result cuda_tracker_destroy_green(cu_result (*destroy)(cu_handle), cu_handle handle) {
  pthread_mutex_lock(&lock);
  const struct node *green = *link_to(&green_contexts, handle);
  int device = green ? green->device : -1;
  drop(&green_contexts, handle);
  pthread_mutex_unlock(&lock);
  return device < 0
             ? destroy(handle)
             : end_primary((struct ending){.of_green = destroy, .green = handle}, device, false);
}

void cuda_tracker_scan(void) {
  // The holder may be waiting for Java.
  if (pthread_mutex_trylock(&lock) != 0)
    return;
  for (const struct node *library = libraries; library; library = library->next)
    load_everywhere(library);
  pthread_mutex_unlock(&lock);
}
