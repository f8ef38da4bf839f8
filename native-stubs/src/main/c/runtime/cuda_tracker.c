#include "cuda_tracker.h"

#include "queue.h"

#include <pthread.h>
#include <stdlib.h>

// An instrumented library, or a context.
struct node {
  struct node *next;
  cu_handle handle;
  struct blob *image; // of a library
  unsigned retains;   // of a primary context: those seen, so at most the driver's count
};

// Guards the lists. Held while a library is loaded into a context, so that neither goes away, and
// while a primary context's reference count changes.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct node *libraries, *contexts;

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

static bool primary_is_active(int device) {
  unsigned flags;
  int active;
  return cuda.cuDevicePrimaryCtxGetState(device, &flags, &active) == CU_SUCCESS && active;
}

// 0 unless somebody else has made it.
static cu_handle active_primary(int device) {
  cu_handle context;
  if (!primary_is_active(device) || cuda.cuDevicePrimaryCtxRetain(&context, device) != CU_SUCCESS)
    return 0;
  cuda.cuDevicePrimaryCtxRelease_v2(device);
  return context;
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
    if ((context = active_primary(device)))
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
    objects_add(&load, image.copy);
    objects_await_answers(load.place);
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
        load_into(current, library);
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

cu_result cuda_tracker_destroy_context(cu_result (*destroy)(cu_handle), cu_handle context) {
  if (!context)
    return destroy(context);
  pthread_mutex_lock(&lock);
  drop(&contexts, context);
  pthread_mutex_unlock(&lock);

  struct departure *departures;
  begin_unload(place_of(context, 0), true, &departures);
  cu_result result = destroy(context); // frees the buffers too
  objects_end_unload(departures, result == CU_SUCCESS);
  return result;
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

// The driver does not tell whether a release is the last. Unless we have seen another reference,
// the objects are saved first, and put back if the context outlives the call.
static cu_result end_primary(cu_result (*end)(int), int device, bool is_reset) {
  pthread_mutex_lock(&lock);
  cu_handle context = active_primary(device);
  struct node *node = *link_to(&contexts, context);
  bool may_die = context && (is_reset || !node || node->retains <= 1);
  struct departure *departures = NULL;
  if (may_die) {
    load_all_into(context);
    begin_unload(place_of(context, 0), true, &departures);
  }

  cu_result result = end(device);
  bool gone = context && result == CU_SUCCESS && (is_reset || !primary_is_active(device));
  objects_end_unload(departures, gone);
  if (gone)
    objects_lose(place_of(context, 0));
  if (gone || may_die)
    drop(&contexts, context);
  else if (node)
    node->retains--;
  pthread_mutex_unlock(&lock);
  return result;
}

cu_result cuda_tracker_release_primary(cu_result (*release)(int), int device) {
  return end_primary(release, device, false);
}

cu_result cuda_tracker_reset_primary(cu_result (*reset)(int), int device) {
  return end_primary(reset, device, true);
}

void cuda_tracker_scan(void) {
  // The holder may be waiting for Java.
  if (pthread_mutex_trylock(&lock) != 0)
    return;
  for (const struct node *library = libraries; library; library = library->next)
    load_everywhere(library);
  pthread_mutex_unlock(&lock);
}
