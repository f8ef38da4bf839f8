// Loads code through HSA, launches it, and decides when it is destroyed.
#include "hip.h"
#include <stdio.h>
#include <unistd.h>

// Long enough for the caller of hipModuleUnload to go on first.
enum { DESTRUCTION_DELAY_MICROSECONDS = 20000, PROFILE_FULL = 1 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed = PTHREAD_COND_INITIALIZER;
static struct list for_thread, for_exit;
static pthread_once_t thread_started = PTHREAD_ONCE_INIT, exit_handled = PTHREAD_ONCE_INIT;

static uint64_t last_ticket(const struct executable *executable) {
  return executable->launched ? executable->launched->last_ticket : 0;
}

static void destroy(struct executable *executable) {
  mock_device_await(executable->device, last_ticket(executable));
  if (executable->handle)
    hsa_executable_destroy(executable->handle);
  if (executable->reader)
    hsa_code_object_reader_destroy(executable->reader);
  free(executable->file);
  free(executable->decompressed);
  free(executable);
}

static void destroy_all(struct list *waiting) {
  pthread_mutex_lock(&lock);
  struct list taken = *waiting;
  *waiting = (struct list){0};
  pthread_mutex_unlock(&lock);
  FOR_EACH(struct executable, executable, taken)
    destroy(executable);
  free(taken.items);
}

static void *destroy_later(void *) {
  for (;;) {
    pthread_mutex_lock(&lock);
    while (!for_thread.count)
      pthread_cond_wait(&changed, &lock);
    pthread_mutex_unlock(&lock);
    usleep(DESTRUCTION_DELAY_MICROSECONDS);
    destroy_all(&for_thread);
  }
}

static void start_thread(void) { mock_start_thread("mock-runtime", destroy_later, NULL); }

static void destroy_at_exit(void) { destroy_all(&for_exit); }

static void handle_exit(void) { atexit(destroy_at_exit); }

// A running kernel keeps its code alive, so the real runtime destroys it when the last command that
// used it is released: at once, on a thread of its own, or during exit.
void release_executable(struct executable *executable) {
  forget_symbols_of(executable);
  const char *when = mock_setting("MOCK_GPU_DESTROY", "now");
  bool at_exit = !strcmp(when, "exit"), now = !strcmp(when, "now");
  if (!at_exit && !now && strcmp(when, "thread"))
    mock_abort("bad MOCK_GPU_DESTROY=%s. Give now, thread or exit", when);
  if (now && last_ticket(executable) <= executable->device->completed) {
    destroy(executable);
    return;
  }
  pthread_once(at_exit ? &exit_handled : &thread_started, at_exit ? handle_exit : start_thread);
  LOCKED(&lock);
  mock_list_add(at_exit ? &for_exit : &for_thread, executable);
  pthread_cond_signal(&changed);
}

int load_executable(const void *image, struct device *device, struct executable **loaded) {
  struct code code;
  int error = mock_select_code(image, device, &code);
  if (error == NO_BINARY_FOR_GPU && !mock_setting("MOCK_GPU_HIP_DEVICES", NULL))
    mock_say("the image has no code for %s. Name its architecture in MOCK_GPU_HIP_DEVICES",
             device->target);
  if (error)
    return error;
  struct executable *executable = mock_zeroed(sizeof *executable);
  executable->device = device;
  executable->decompressed = code.buffer;
  if (hsa_executable_create_alt(PROFILE_FULL, 0, NULL, &executable->handle) ||
      hsa_code_object_reader_create_from_memory(code.bytes, code.size, &executable->reader) ||
      hsa_executable_load_agent_code_object(executable->handle, agent_of(device),
                                            executable->reader, NULL, NULL) ||
      hsa_executable_freeze(executable->handle, NULL)) {
    destroy(executable);
    return HIP_SHARED_OBJECT_INIT_FAILED;
  }
  *loaded = executable;
  return OK;
}

static struct symbol *find_symbol(struct executable *executable, const char *name) {
  hsa_handle agent = agent_of(executable->device), symbol;
  return hsa_executable_get_symbol_by_name(executable->handle, name, &agent, &symbol)
             ? NULL
             : (struct symbol *)symbol;
}

struct symbol *find_variable(struct executable *executable, const char *name) {
  struct symbol *symbol = find_symbol(executable, name);
  if (!symbol || symbol->is_kernel)
    return NULL;
  track_symbol(symbol, executable);
  return symbol;
}

struct symbol *find_kernel(struct executable *executable, const char *name) {
  char descriptor[strlen(name) + sizeof ".kd"];
  snprintf(descriptor, sizeof descriptor, "%s.kd", name);
  return find_symbol(executable, descriptor);
}

int launch_kernel(struct executable *executable, const struct symbol *kernel,
                  struct geometry geometry, void *handle, void **arguments, void **extra) {
  struct stream *stream = mock_stream(handle, current_device());
  if (!stream)
    return CONTEXT_IS_DESTROYED;
  if (stream->device != executable->device)
    return INVALID_DEVICE;
  enum { MAX_SHARED_BYTES = 64 << 10 };
  if (geometry.shared_bytes > MAX_SHARED_BYTES)
    return INVALID_VALUE;
  struct work work = {0};
  int error = mock_launch_create(kernel, geometry, arguments, extra, &work.launch);
  executable->launched = kernel->program;
  return error ? error : mock_stream_submit(stream, work);
}
