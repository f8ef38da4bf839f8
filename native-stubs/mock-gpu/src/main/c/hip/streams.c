// Streams, capture, graphs and events.
#include "hip.h"

enum { NON_BLOCKING = 1 };

// Declares `stream`, or fails the call.
#define STREAM(handle)                                                                             \
  struct stream *stream = mock_stream(handle, current_device());                                   \
  if (!stream)                                                                                     \
  return CONTEXT_IS_DESTROYED

static int create_stream(struct stream **stream, unsigned flags) {
  if (!stream || flags > NON_BLOCKING)
    return INVALID_VALUE;
  *stream = mock_stream_create(current_device(), current_device(), flags);
  return OK;
}

HIP_CALL(hipStreamCreate, (struct stream * *stream), (stream)) { return create_stream(stream, 0); }

HIP_CALL(hipStreamCreateWithFlags, (struct stream * *stream, unsigned flags), (stream, flags)) {
  return create_stream(stream, flags);
}

HIP_CALL(hipStreamDestroy, (void *handle), (handle)) {
  STREAM(handle);
  if (mock_is_default_stream(stream))
    return INVALID_HANDLE;
  mock_device_await(stream->device, stream->last_ticket);
  return mock_stream_destroy(stream) ? OK : CONTEXT_IS_DESTROYED;
}

static bool capture_forbids_waiting_for(struct stream *stream) {
  return !mock_is_default_stream(stream) &&
         (mock_capture_break(stream) || mock_capture_break_unless_relaxed(PLATFORM_HIP));
}

HIP_CALL(hipStreamSynchronize, (void *handle), (handle)) {
  STREAM(handle);
  return capture_forbids_waiting_for(stream) ? CAPTURE_UNSUPPORTED : mock_stream_await(stream);
}

HIP_CALL(hipStreamQuery, (void *handle), (handle)) {
  STREAM(handle);
  if (capture_forbids_waiting_for(stream))
    return CAPTURE_UNSUPPORTED;
  return mock_stream_is_idle(stream) ? stream->device->fault : NOT_READY;
}

HIP_CALL(hipStreamGetDevice, (void *handle, int *ordinal), (handle, ordinal)) {
  STREAM(handle);
  if (!ordinal)
    return INVALID_VALUE;
  *ordinal = stream->device->ordinal;
  return OK;
}

HIP_CALL(hipStreamBeginCapture, (void *handle, enum capture_mode mode), (handle, mode)) {
  STREAM(handle);
  return mock_capture_begin(stream, mode);
}

HIP_CALL(hipStreamEndCapture, (void *handle, struct graph **graph), (handle, graph)) {
  STREAM(handle);
  return graph ? mock_capture_end(stream, graph) : INVALID_VALUE;
}

HIP_CALL(hipStreamIsCapturing, (void *handle, int *status), (handle, status)) {
  STREAM(handle);
  if (!status)
    return INVALID_VALUE;
  *status = stream->capture;
  return OK;
}

HIP_CALL(hipThreadExchangeStreamCaptureMode, (enum capture_mode * mode), (mode)) {
  return mock_capture_exchange_mode(PLATFORM_HIP, mode);
}

HIP_CALL(hipGraphInstantiate,
         (struct graph * *instance, struct graph *graph, void *node, char *log, size_t log_size),
         (instance, graph, node, log, log_size)) {
  if (!instance || !graph)
    return INVALID_VALUE;
  *instance = mock_graph_retain(graph);
  return OK;
}

HIP_CALL(hipGraphLaunch, (struct graph * instance, void *handle), (instance, handle)) {
  STREAM(handle);
  return instance ? mock_graph_launch(instance, stream) : INVALID_VALUE;
}

HIP_CALL(hipGraphDestroy, (struct graph * graph), (graph)) { return mock_graph_release(graph); }

HIP_CALL(hipGraphExecDestroy, (struct graph * instance), (instance)) {
  return mock_graph_release(instance);
}

HIP_CALL(hipEventCreate, (struct event * *event), (event)) { return mock_event_create(event); }

HIP_CALL(hipEventDestroy, (struct event * event), (event)) { return mock_event_destroy(event); }

HIP_CALL(hipEventRecord, (struct event * event, void *handle), (event, handle)) {
  STREAM(handle);
  return mock_event_record(event, stream);
}

HIP_CALL(hipEventSynchronize, (struct event * event), (event)) { return mock_event_await(event); }

HIP_CALL(hipEventElapsedTime, (float *milliseconds, struct event *start, struct event *end),
         (milliseconds, start, end)) {
  return mock_event_elapsed(milliseconds, start, end);
}
