// Starts, scans and stops all kinds of hook.
#include "cuda_hooks.h"
#include "cuda_tracker.h"
#include "entry_points.h"
#include "hsa_hooks.h"
#include "monitor.h"
#include "nvrtc_hooks.h"
#include "offloadprof.h"
#include "policy.h"

unsigned offloadprof_interface_version(void) { return OFFLOADPROF_INTERFACE_VERSION; }

int offloadprof_start(unsigned what, const char *cuda_library, unsigned wait_ms) {
  if (monitor_stopped())
    return 0;
  monitor_start(wait_ms);
  int installed = 0;
  if (what & OFFLOADPROF_HSA) {
    hsa_hooks_enable();
    installed |= OFFLOADPROF_HSA;
  }
  if ((what & OFFLOADPROF_CUDA) && cuda_hooks_install(cuda_library ?: "libcuda.so.1"))
    installed |= OFFLOADPROF_CUDA;
  if ((installed & OFFLOADPROF_CUDA) && policy_rewrites())
    nvrtc_hooks_install();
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
