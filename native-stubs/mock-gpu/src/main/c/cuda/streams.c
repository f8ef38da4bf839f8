// Streams, capture, graphs and events.
#include "cuda.h"

enum { NON_BLOCKING = 1 };

// The default stream waits for each blocking stream, and a capturing one cannot be waited for.
static bool breaks_capture(const struct stream *stream) {
  return mock_is_default_stream(stream) && mock_capture_break_blocking(PLATFORM_CUDA);
}

int submit(void *handle, struct work work) {
  struct stream *stream = mock_stream(handle, current_context()->device);
  if (stream && !breaks_capture(stream))
    return mock_stream_submit(stream, work);
  free(work.launch);
  return stream ? CAPTURE_IMPLICIT : INVALID_HANDLE;
}

CUDA_CALL(CONTEXT, cuStreamCreate, (struct stream * *stream, unsigned flags), (stream, flags)) {
  struct context *context = current_context();
  return flags > NON_BLOCKING ? INVALID_VALUE
                              : ANSWER(stream, mock_stream_create(context->device, context, flags));
}

CUDA_CALL(INIT, cuStreamDestroy_v2, (void *handle), (handle)) {
  return mock_stream_destroy(handle) ? OK : INVALID_HANDLE;
}

CUDA_CALL(CONTEXT, cuStreamSynchronize, (void *handle), (handle)) {
  STREAM(handle);
  if (breaks_capture(stream))
    return CAPTURE_IMPLICIT;
  return mock_capture_break(stream) || mock_capture_break_unless_relaxed(PLATFORM_CUDA)
             ? CAPTURE_UNSUPPORTED
             : mock_stream_await(stream);
}

CUDA_CALL(CONTEXT, cuStreamQuery, (void *handle), (handle)) {
  STREAM(handle);
  return mock_stream_is_idle(stream) ? stream->device->fault : NOT_READY;
}

// These two call back on the caller's thread, once the stream has done its earlier work.
CUDA_CALL(CONTEXT, cuLaunchHostFunc, (void *handle, void (*function)(void *), void *data),
          (handle, function, data)) {
  int error = function ? cuStreamSynchronize_body(handle) : INVALID_VALUE;
  if (!error)
    function(data);
  return error;
}

CUDA_CALL(CONTEXT, cuStreamAddCallback,
          (void *handle, void (*function)(void *, int, void *), void *data),
          (handle, function, data)) {
  if (!function)
    return INVALID_VALUE;
  function(handle, cuStreamSynchronize_body(handle), data);
  return OK;
}

CUDA_CALL(CONTEXT, cuStreamBeginCapture_v2, (void *handle, enum capture_mode mode),
          (handle, mode)) {
  STREAM(handle);
  return mock_capture_begin(stream, mode);
}

CUDA_CALL(CONTEXT, cuStreamEndCapture, (void *handle, struct graph **graph), (handle, graph)) {
  STREAM(handle);
  return graph ? mock_capture_end(stream, graph) : INVALID_VALUE;
}

CUDA_CALL(CONTEXT, cuStreamIsCapturing, (void *handle, int *status), (handle, status)) {
  STREAM(handle);
  return ANSWER(status, stream->capture);
}

CUDA_CALL(INIT, cuThreadExchangeStreamCaptureMode, (enum capture_mode * mode), (mode)) {
  return mock_capture_exchange_mode(PLATFORM_CUDA, mode);
}

CUDA_CALL(CONTEXT, cuGraphInstantiateWithFlags,
          (struct graph * *instance, struct graph *graph, uint64_t flags),
          (instance, graph, flags)) {
  return graph ? ANSWER(instance, mock_graph_retain(graph)) : INVALID_VALUE;
}

CUDA_CALL(CONTEXT, cuGraphLaunch, (struct graph * instance, void *handle), (instance, handle)) {
  STREAM(handle);
  return instance ? mock_graph_launch(instance, stream) : INVALID_VALUE;
}

CUDA_CALL(INIT, cuGraphDestroy, (struct graph * graph), (graph)) {
  return mock_graph_release(graph);
}

CUDA_CALL(INIT, cuGraphExecDestroy, (struct graph * instance), (instance)) {
  return mock_graph_release(instance);
}

CUDA_CALL(CONTEXT, cuEventCreate, (struct event * *event, unsigned flags), (event, flags)) {
  return mock_event_create(event);
}

CUDA_CALL(INIT, cuEventDestroy_v2, (struct event * event), (event)) {
  return mock_event_destroy(event);
}

CUDA_CALL(CONTEXT, cuEventRecord, (struct event * event, void *handle), (event, handle)) {
  STREAM(handle);
  return mock_event_record(event, stream);
}

CUDA_CALL(INIT, cuEventSynchronize, (struct event * event), (event)) {
  return mock_event_await(event);
}

CUDA_CALL(INIT, cuEventElapsedTime, (float *milliseconds, struct event *start, struct event *end),
          (milliseconds, start, end)) {
  return mock_event_elapsed(milliseconds, start, end);
}
