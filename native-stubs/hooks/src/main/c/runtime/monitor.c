#include "monitor.h"

#include "linker.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

enum { WAIT_UNDER_LINKER_MS = 500, WAIT_FOR_WORK_MS = 10 * 60 * 1000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t changed;

static atomic_bool started, stopped;
static atomic_uint wait_limit_ms;
static bool java_is_late;
static bool has_event_thread;
static pthread_t event_thread;

static void stop_in_child(void) { stopped = true; }

// Early, since another constructor may start a JVM that calls this library.
__attribute__((constructor(101))) static void initialise(void) {
  pthread_condattr_t attributes;
  pthread_condattr_init(&attributes);
  pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
  pthread_cond_init(&changed, &attributes);
  pthread_condattr_destroy(&attributes);
  pthread_atfork(NULL, NULL, stop_in_child);
}

void monitor_enter(void) { pthread_mutex_lock(&lock); }

void monitor_exit(void) {
  pthread_mutex_unlock(&lock);
  pthread_cond_broadcast(&changed);
}

void monitor_wait(void) { pthread_cond_wait(&changed, &lock); }

static struct timespec in_millis(unsigned millis) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  long long nanos = time.tv_nsec + millis * 1000000LL;
  time.tv_sec += nanos / 1000000000;
  time.tv_nsec = nanos % 1000000000;
  return time;
}

struct timespec monitor_deadline(void) { return in_millis(wait_limit_ms); }

struct timespec monitor_hook_deadline(void) {
  bool hurry = wait_limit_ms > WAIT_UNDER_LINKER_MS && linker_is_our_caller();
  return in_millis(hurry ? WAIT_UNDER_LINKER_MS : wait_limit_ms);
}

struct timespec monitor_work_deadline(void) {
  return linker_is_our_caller() ? monitor_deadline() : in_millis(WAIT_FOR_WORK_MS);
}

bool monitor_wait_until(const struct timespec *deadline) {
  return !stopped && pthread_cond_timedwait(&changed, &lock, deadline) != ETIMEDOUT;
}

bool monitor_wait_for_java(const struct timespec *deadline) {
  if (!started || java_is_late || (has_event_thread && pthread_equal(event_thread, pthread_self())))
    return false;
  java_is_late = !monitor_wait_until(deadline);
  return !java_is_late;
}

void monitor_java_is_alive(bool on_event_thread) {
  java_is_late = false;
  if (on_event_thread) {
    has_event_thread = true;
    event_thread = pthread_self();
  }
}

void monitor_start(unsigned wait_ms) {
  linker_is_our_caller(); // its first use loads the unwinder, which a hook must not wait for
  wait_limit_ms = wait_ms;
  started = true;
}

bool monitor_started(void) { return started; }

void monitor_stop(void) {
  if (stopped)
    return;
  monitor_enter();
  stopped = true;
  monitor_exit();
}

bool monitor_stopped(void) { return stopped; }
