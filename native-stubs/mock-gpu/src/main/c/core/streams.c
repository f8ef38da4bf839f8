// Streams, their capture, and the graphs that it makes.
#include "core.h"

enum { LAST_DEFAULT_HANDLE = 2 };

struct graph {
  _Atomic int references;
  struct list work;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list streams;
static struct stream default_streams[2][MAX_DEVICES];
static _Thread_local enum capture_mode thread_modes[2];

struct stream *mock_stream_create(struct device *device, const void *owner, bool non_blocking) {
  struct stream *stream = mock_zeroed(sizeof *stream);
  stream->device = device;
  stream->owner = owner;
  stream->non_blocking = non_blocking;
  LOCKED(&lock);
  mock_list_add(&streams, stream);
  return stream;
}

struct stream *mock_stream(void *handle, struct device *device) {
  LOCKED(&lock);
  if ((uintptr_t)handle > LAST_DEFAULT_HANDLE)
    return mock_list_has(&streams, handle) ? handle : NULL;
  struct stream *stream = &default_streams[device->platform][device->ordinal];
  if (!stream->device)
    stream->device = device;
  return stream;
}

bool mock_is_default_stream(const struct stream *stream) { return !stream->owner; }

static bool destroy(struct stream *stream) {
  if (!mock_list_remove(&streams, stream))
    return false;
  mock_graph_release(stream->graph);
  free(stream);
  return true;
}

bool mock_stream_destroy(void *handle) {
  LOCKED(&lock);
  return destroy(handle);
}

void mock_destroy_streams_of(const void *owner) {
  LOCKED(&lock);
  for (size_t i = streams.count; i--;)
    if (((struct stream *)streams.items[i])->owner == owner)
      destroy(streams.items[i]);
}

static uint64_t ticket_to_await(struct stream *stream) {
  return stream->non_blocking ? stream->last_ticket : stream->device->last_blocking;
}

int mock_stream_await(struct stream *stream) {
  return mock_device_await(stream->device, ticket_to_await(stream));
}

bool mock_stream_is_idle(struct stream *stream) {
  return stream->device->completed >= ticket_to_await(stream);
}

static uint64_t enqueue(struct stream *stream, struct launch *launch) {
  LOCKED(&lock);
  uint64_t ticket = stream->last_ticket = mock_device_submit(stream->device, launch);
  if (!stream->non_blocking)
    stream->device->last_blocking = ticket;
  return ticket;
}

static int fill(struct work work) {
  char *bytes = mock_backing(mock_device_address(work.to), work.size);
  if (!bytes)
    return INVALID_VALUE;
  if (work.width == 1)
    memset(bytes, (int)work.pattern, work.size);
  else
    for (size_t offset = 0; offset < work.size; offset += work.width)
      memcpy(bytes + offset, &work.pattern, work.width);
  return OK;
}

int mock_stream_submit(struct stream *stream, struct work work) {
  if (stream->capture == CAPTURING) {
    LOCKED(&lock);
    mock_list_add(&stream->graph->work, memcpy(mock_zeroed(sizeof work), &work, sizeof work));
    return OK;
  }
  int error = stream->capture == CAPTURE_BROKEN ? CAPTURE_INVALIDATED : stream->device->fault;
  if (error) {
    free(work.launch);
    return error;
  }
  if (work.launch) {
    bool waits = strcmp(mock_setting("MOCK_GPU_ASYNC", "0"), "1"), is_unsupported = false;
    work.launch->is_unsupported = waits ? &is_unsupported : NULL;
    uint64_t ticket = enqueue(stream, work.launch);
    // As on a GPU, a kernel's own fault shows only in later calls.
    if (waits)
      mock_device_await(stream->device, ticket);
    return is_unsupported ? NOT_SUPPORTED : OK;
  }
  if ((error = mock_stream_await(stream)) || !work.size)
    return error;
  if (work.width)
    return fill(work);
  mock_copy(work.to, work.from, work.size);
  return OK;
}

int mock_capture_begin(struct stream *stream, enum capture_mode mode) {
  if (mock_is_default_stream(stream))
    return CAPTURE_UNSUPPORTED;
  if ((unsigned)mode > CAPTURE_RELAXED)
    return INVALID_VALUE;
  LOCKED(&lock);
  if (stream->capture)
    return ILLEGAL_STATE;
  stream->graph = mock_graph_retain(mock_zeroed(sizeof *stream->graph));
  stream->capture_mode = mode;
  stream->capturing_thread = pthread_self();
  stream->capture = CAPTURING;
  return OK;
}

int mock_capture_end(struct stream *stream, struct graph **graph) {
  LOCKED(&lock);
  if (!stream->capture)
    return ILLEGAL_STATE;
  bool broken = stream->capture == CAPTURE_BROKEN;
  if (broken)
    mock_graph_release(stream->graph);
  *graph = broken ? NULL : stream->graph;
  stream->graph = NULL;
  stream->capture = NOT_CAPTURING;
  return broken ? CAPTURE_INVALIDATED : OK;
}

int mock_capture_exchange_mode(enum platform platform, enum capture_mode *mode) {
  if (!mode || (unsigned)*mode > CAPTURE_RELAXED)
    return INVALID_VALUE;
  enum capture_mode previous = thread_modes[platform];
  thread_modes[platform] = *mode;
  *mode = previous;
  return OK;
}

bool mock_capture_break(struct stream *stream) {
  if (stream->capture)
    stream->capture = CAPTURE_BROKEN;
  return stream->capture;
}

static bool break_captures(enum platform platform, bool (*forbids)(const struct stream *)) {
  LOCKED(&lock);
  bool any = false;
  FOR_EACH(struct stream, stream, streams)
    if (stream->device->platform == platform && stream->capture && forbids(stream))
      any |= mock_capture_break(stream);
  return any;
}

static bool always(const struct stream *) { return true; }

static bool is_blocking(const struct stream *stream) { return !stream->non_blocking; }

static bool binds_this_thread(const struct stream *stream) {
  enum capture_mode mode = thread_modes[stream->device->platform];
  if (mode == CAPTURE_RELAXED || stream->capture_mode == CAPTURE_RELAXED)
    return false;
  return pthread_equal(stream->capturing_thread, pthread_self()) ||
         (mode == CAPTURE_GLOBAL && stream->capture_mode == CAPTURE_GLOBAL);
}

bool mock_capture_break_all(enum platform platform) { return break_captures(platform, always); }

bool mock_capture_break_blocking(enum platform platform) {
  return break_captures(platform, is_blocking);
}

bool mock_capture_break_unless_relaxed(enum platform platform) {
  return break_captures(platform, binds_this_thread);
}

struct graph *mock_graph_retain(struct graph *graph) {
  graph->references++;
  return graph;
}

int mock_graph_release(struct graph *graph) {
  if (!graph || --graph->references)
    return graph ? OK : INVALID_VALUE;
  FOR_EACH(struct work, work, graph->work) {
    free(work->launch);
    free(work);
  }
  free(graph->work.items);
  free(graph);
  return OK;
}

int mock_graph_launch(struct graph *graph, struct stream *stream) {
  FOR_EACH(struct work, captured, graph->work) {
    struct work work = *captured;
    if (work.launch)
      work.launch = mock_launch_clone(work.launch);
    int error = mock_stream_submit(stream, work);
    if (error)
      return error;
  }
  return OK;
}
