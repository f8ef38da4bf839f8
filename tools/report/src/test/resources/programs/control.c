// Every kind of region that clang maps, in C.
#include <stdio.h>
#include <stdlib.h>

#include "macros.h"

#define TWICE(statement) do { statement; statement; } while (0)
#define IS_DIGIT(c) ((c) >= '0' && (c) <= '9')
#define IS_SMALL_DIGIT(c) (IS_DIGIT(c) && (c) < '5')
#define ONLY_ANOTHER_MACRO(c) IS_DIGIT(c)
#define NOTHING

int in_library(int n);

static int never_called(int x) {
  if (x)
    return 1;
  return 0;
}

int also_never_called(int x) { return never_called(x) ? MAX(x, 3) : 0; }

static int classify(int c) {
  switch (c) {
  case 0:
  case 1:
    c++;
    // Falls through.
  case 2: {
    c += 2;
    break;
  }
  case 100:
    return -1;

  default:
    if (c & 1) break;
    c = 0;
  }
  switch (c) { case 4: return 4; }
  return c;
}

static int folded(int x) {
  if (sizeof(int) == 4) x++; else x--;
  if (0) {
    x = 7;
  }
  if (1 && x > 3) x++;
  if (x > 5 || 0) x++;
  while (1) {
    if (x++ > 9) break;
  }
  return x;
}

static int skipped(int x) {
#if 0
  x = never_compiled(x);
#elif defined(NOT_DEFINED)
  x = neither(x);
#else
  x++; /* A comment
          over two lines. */ x++;
#endif

  NOTHING
  /* Before code. */ if (x > 4) x--;
  return x;
  x = 0;
}

static int jumps(int n) {
  int sum = 0;
again:
  for (int i = 0; i < n; i++) {
    if (i % 3 == 0) continue;
    if (i > 7) goto done;
    sum += i;
  }
  do {
    sum--;
  } while (sum > 5 && n > 2);
  if (n-- > 5) goto again;
done:
  return sum;
}

static int decisions(int a, int b, int c, int d) {
  int result = (a && b) || (c && d);
  if ((a || b) &&
      (c || !d))
    result += 2;
  return result ?: a > b ? 10 : 20;
}

static int macros(int c) {
  int total = 0;
  TWICE(total += MAX(c, 50));
  if (IS_SMALL_DIGIT(c)) total++;
  if (ONLY_ANOTHER_MACRO(c) || CLAMP(c, 10, 20) == 10) total++;
  RETURN_IF(total > 110, total);
#include "fragment.inc"
  return total;
}

int main(int count, char **arguments) {
  int limit = count > 1 ? atoi(arguments[1]) : 12;
  int total = 0;
  for (int i = 0; i < limit; i++) {
    total += classify(i) + folded(i) + skipped(i) + jumps(i) + macros(i * 7);
    total += decisions(i & 1, i & 2, i & 4, i > 9) + in_library(i) + shared(i);
  }
  printf("%d\n", total);
  return 0;
}
