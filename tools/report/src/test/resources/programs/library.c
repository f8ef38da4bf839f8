#include "macros.h"

int in_library(int n) {
  RETURN_IF(n == 3, 0);
  return CLAMP(shared(n), 0, 5);
}

int unused_in_library(void) { return 1; }
