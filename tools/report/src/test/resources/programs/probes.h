// Lets a program count for itself how often its lines ran and its conditions held.
#include <stdio.h>

static long hits[100000], sides[100000][2];
static unsigned state = 1;

static int pick(int n) { return ((state = state * 1664525 + 1013904223) >> 16) % n; }

static void hit(int line) { hits[line]++; }

static bool test(int line) {
  bool holds = pick(5) < 2;
  sides[line][holds]++;
  return holds;
}

static void print() {
  for (int line = 0; line < 100000; line++)
    if (hits[line] + sides[line][0] + sides[line][1] > 0)
      printf("%d %ld %ld %ld\n", line, hits[line], sides[line][1], sides[line][0]);
}

#define HIT hit(__LINE__)
#define TEST test(__LINE__)

#define ROW(n, value) case n: return value
#define STEP(n, statement) case n: statement; break;
#define LABEL(n) case n:
#define BARE(n) case n
#define OTHERWISE default:
#define LEAVE_IF(condition) do { if (condition) return; } while (0)
#define LEAVE_WHEN(constant) if constexpr (constant) { return; }
#define CALL(first, second) first, second
#define UNROLL _Pragma("nounroll")
