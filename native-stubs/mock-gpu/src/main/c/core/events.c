// Events. Recording one waits for its stream, so that its time is when the work ended on the CPU.
#include "core.h"
#include <time.h>

struct event {
  bool recorded;
  struct timespec time;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list events;

int mock_event_create(struct event **event) {
  if (!event)
    return INVALID_VALUE;
  LOCKED(&lock);
  mock_list_add(&events, *event = mock_zeroed(sizeof **event));
  return OK;
}

int mock_event_destroy(struct event *event) {
  LOCKED(&lock);
  if (!mock_list_remove(&events, event))
    return INVALID_HANDLE;
  free(event);
  return OK;
}

int mock_event_record(struct event *event, struct stream *stream) {
  int fault = mock_stream_await(stream);
  LOCKED(&lock);
  if (!mock_list_has(&events, event))
    return INVALID_HANDLE;
  event->recorded = true;
  clock_gettime(CLOCK_MONOTONIC, &event->time);
  return fault;
}

int mock_event_await(struct event *event) {
  LOCKED(&lock);
  return mock_list_has(&events, event) ? OK : INVALID_HANDLE;
}

int mock_event_elapsed(float *milliseconds, struct event *start, struct event *end) {
  LOCKED(&lock);
  if (!milliseconds)
    return INVALID_VALUE;
  if (!mock_list_has(&events, start) || !mock_list_has(&events, end) || !start->recorded ||
      !end->recorded)
    return INVALID_HANDLE;
  *milliseconds = (float)((end->time.tv_sec - start->time.tv_sec) * 1e3 +
                          (end->time.tv_nsec - start->time.tv_nsec) / 1e6);
  return OK;
}
