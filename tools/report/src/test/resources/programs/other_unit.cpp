#include "shapes.h"

int fromOtherUnit(int x) { return usedByOneUnit(x + 2) + magnitude(x - 1) + magnitude(long(x)); }
