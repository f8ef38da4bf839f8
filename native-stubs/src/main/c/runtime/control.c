#include "monitor.h"
#include "offloadprof.h"

unsigned offloadprof_interface_version(void) { return OFFLOADPROF_INTERFACE_VERSION; }

int offloadprof_start(unsigned what, const char *cuda_library, unsigned wait_ms) {
  (void)what;
  (void)cuda_library;
  monitor_start(wait_ms);
  return 0;
}

void offloadprof_scan(void) {}

void offloadprof_stop(void) { monitor_stop(); }
