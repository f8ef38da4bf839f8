// Events on their way to Java, and the hooks that wait for its answers.
#pragma once

#include "blob.h"
#include "offloadprof.h"

#include <stdbool.h>

uint64_t queue_new_id(void);

// The caller holds the monitor. Copies the text, and retains the image, which may be NULL.
bool queue_push_locked(struct offloadprof_event event, struct blob *image);

void queue_push(struct offloadprof_event event);

// Queues the event under a new id and returns Java's answer, or `unanswered`.
int queue_ask(struct offloadprof_event event, struct blob *image, int unanswered);

// Queues a request and returns Java's reply, followed by a NUL that its size does not count. NULL
// if none came in time.
struct blob *queue_request(const char *text, struct blob *image);

__attribute__((format(printf, 1, 2))) void queue_note(const char *format, ...);
