// Starts, scans and stops all kinds of hook.
#include "cuda_hooks.h"
#include "cuda_tracker.h"
#include "entry_points.h"
#include "hsa_hooks.h"
#include "late_libraries.h"
#include "monitor.h"
#include "offloadprof.h"
#include "policy.h"

#include <stdio.h>
#include <stdlib.h>

unsigned offloadprof_interface_version(void) { return OFFLOADPROF_INTERFACE_VERSION; }

// A child JVM then adds to the profiles of this one and of its other children.
static void share_run_with_children(void) {
  struct timespec now;
  char millis[32];
  clock_gettime(CLOCK_REALTIME, &now);
  snprintf(millis, sizeof millis, "%lld", now.tv_sec * 1000LL + now.tv_nsec / 1000000);
  setenv("OFFLOADPROF_RUN_START", millis, false);
}

int offloadprof_start(unsigned what, const char *cuda_library, unsigned wait_ms) {
  if (monitor_stopped())
    return 0;
  monitor_start(wait_ms);
  share_run_with_children();
  int installed = 0;
  if (what & OFFLOADPROF_HSA) {
    hsa_hooks_enable();
    installed |= OFFLOADPROF_HSA;
  }
  if ((what & OFFLOADPROF_CUDA) && cuda_hooks_install(cuda_library ?: "libcuda.so.1"))
    installed |= OFFLOADPROF_CUDA;
  if (installed && policy_rewrites())
    late_libraries_watch();
  entry_points_report_rivals();
  return installed;
}

void offloadprof_scan(void) {
  if (monitor_stopped())
    return;
  hsa_hooks_scan();
  cuda_tracker_scan();
  entry_points_report_rivals();
}

void offloadprof_stop(void) { monitor_stop(); }
