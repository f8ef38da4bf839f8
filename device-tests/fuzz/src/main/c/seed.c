// A program whose profile has a little of everything: macros, MC/DC, a switch and value sites.
#include <string.h>

#define IS_SMALL(x) ((x) > 1 && ((x) < 5 || (x) == 8))

static int twice(int x) { return IS_SMALL(x) ? 2 * x : x; }

static int kind(int x) {
  switch (x % 3) {
  case 0:
    return 7;
  case 1:
    return x > 3 && x < 9;
  default:
    return 0;
  }
}

int main(void) {
  int (*volatile steps[])(int) = {twice, kind};
  char bytes[32];
  for (int i = 0; i < 10; i++) {
    memset(bytes, i, steps[i % 2](i));
  }
  return 0;
}
