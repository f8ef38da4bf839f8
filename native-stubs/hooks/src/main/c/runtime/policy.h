// Whether code without counters is to be rewritten, as offloadprof_instrument has set it.
#pragma once

#include "offloadprof.h"

#include <stdbool.h>

enum offloadprof_mode policy_mode(void);
bool policy_rewrites(void);

// Whether the address lies in a library whose kernels are left alone, such as cuBLAS.
bool policy_leaves_alone(const void *address);
