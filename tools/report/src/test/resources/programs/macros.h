#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define CLAMP(x, low, high) MIN(MAX(x, low), high)
#define RETURN_IF(condition, value) \
  do {                              \
    if (condition)                  \
      return value;                 \
  } while (0)

static inline int shared(int x) { return x % 4 ? x : -x; }

static inline int unused_everywhere(int x) {
  return x + 1;
}
