#include "queue.h"

#include "monitor.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  struct entry *next;
  struct offloadprof_event event;
  struct blob *image;
  char text[];
};

// Lives on the stack of the hook that waits.
struct question {
  struct question *next;
  uint64_t id;
  bool answered;
  int answer;
  struct blob *reply;
};

static struct entry *head, **tail = &head;
static struct entry *delivered; // owns what Java's current event points to
static struct question *questions;
static bool woken;

uint64_t queue_new_id(void) {
  static _Atomic uint64_t last;
  return ++last;
}

bool queue_push_locked(struct offloadprof_event event, struct blob *image) {
  size_t text_size = event.text ? strlen(event.text) + 1 : 0;
  struct entry *entry = calloc(1, sizeof *entry + text_size);
  if (!entry)
    return false;
  if (event.text)
    event.text = memcpy(entry->text, event.text, text_size);
  if (image) {
    event.image = image->bytes;
    event.image_size = image->size;
  }
  entry->event = event;
  entry->image = blob_retain(image);
  *tail = entry;
  tail = &entry->next;
  return true;
}

void queue_push(struct offloadprof_event event) {
  monitor_enter();
  queue_push_locked(event, NULL);
  monitor_exit();
}

static void ask(struct question *question, struct offloadprof_event event, struct blob *image,
                struct timespec deadline) {
  question->id = event.id = queue_new_id();
  monitor_enter();
  question->next = questions;
  questions = question;
  bool queued = queue_push_locked(event, image);
  monitor_exit();

  monitor_enter();
  while (queued && !question->answered && monitor_wait_for_java(&deadline)) {
  }
  struct question **link = &questions;
  while (*link != question)
    link = &(*link)->next;
  *link = question->next;
  monitor_exit();
}

int queue_ask(struct offloadprof_event event, struct blob *image, int unanswered) {
  struct question question = {.answer = unanswered};
  // Only a closing module has counts to lose by hurrying.
  ask(&question, event, image,
      event.kind == OFFLOADPROF_MODULE_CLOSING ? monitor_deadline() : monitor_hook_deadline());
  return question.answer;
}

struct blob *queue_request(const char *text, struct blob *image) {
  struct question question = {0};
  struct offloadprof_event event = {
      .kind = OFFLOADPROF_REQUEST, .runtime = OFFLOADPROF_CUDA, .text = text};
  ask(&question, event, image, monitor_work_deadline());
  return question.reply;
}

void queue_note(const char *format, ...) {
  char text[PATH_MAX + 512];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(text, sizeof text, format, arguments);
  va_end(arguments);
  queue_push((struct offloadprof_event){.kind = OFFLOADPROF_NOTE, .text = text});
}

int offloadprof_next_event(struct offloadprof_event *event) {
  monitor_enter();
  monitor_java_is_alive(true);
  struct entry *previous = delivered;
  delivered = head;
  bool found = delivered != NULL;
  if (found) {
    *event = delivered->event;
    head = delivered->next;
    if (!head)
      tail = &head;
  }
  monitor_exit();

  if (previous)
    blob_release(previous->image);
  free(previous);
  return found;
}

int offloadprof_await_event(void) {
  monitor_enter();
  while (!head && !woken && !monitor_stopped())
    monitor_wait();
  woken = false;
  monitor_exit();
  return !monitor_stopped();
}

void offloadprof_wake(void) {
  monitor_enter();
  woken = true;
  monitor_exit();
}

// Takes the reply over.
static void answer(uint64_t id, int value, struct blob *reply) {
  monitor_enter();
  monitor_java_is_alive(false);
  for (struct question *question = questions; question; question = question->next) {
    if (question->id == id && !question->answered) {
      question->answered = true;
      question->answer = value;
      question->reply = blob_retain(reply);
    }
  }
  monitor_exit();
  blob_release(reply);
}

void offloadprof_answer(uint64_t id, int value) { answer(id, value, NULL); }

void offloadprof_reply(uint64_t id, const void *bytes, size_t size) {
  answer(id, 0, blob_copy(bytes, size));
}
