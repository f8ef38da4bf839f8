// The one lock over the queue and the objects, with the bounded waits on it. Never call a GPU
// runtime or the dynamic linker while holding it: their locks are held when hooks fire.
#pragma once

#include <stdbool.h>
#include <time.h>

void monitor_enter(void);
// Wakes all waiters too.
void monitor_exit(void);

void monitor_wait(void);
// When a wait that begins now must end.
struct timespec monitor_deadline(void);
// The same, but soon if the caller holds the dynamic linker's lock, which Java may be waiting for.
// Call it outside the monitor.
struct timespec monitor_hook_deadline(void);
// For a hook that waits while Java computes, which takes long for a large module but always ends.
// Call it outside the monitor.
struct timespec monitor_work_deadline(void);
// Returns false, and the caller must give up, after the deadline or once stopped.
bool monitor_wait_until(const struct timespec *deadline);

// The same, for a hook that waits for Java. It also gives up where waiting is pointless: before
// Java has started, on Java's own thread, and from a timeout until Java's next sign of life.
bool monitor_wait_for_java(const struct timespec *deadline);
// Records a sign of life. The caller holds the lock.
void monitor_java_is_alive(bool on_event_thread);

void monitor_start(unsigned wait_ms);
bool monitor_started(void);
void monitor_stop(void);
// Every hook asks this before it takes a lock, since a forked child may have inherited it held.
bool monitor_stopped(void);
