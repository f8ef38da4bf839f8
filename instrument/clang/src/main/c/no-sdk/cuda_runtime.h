// Stands in for the SDK's header of this name.
#include "offloadprof_kernel.h"
