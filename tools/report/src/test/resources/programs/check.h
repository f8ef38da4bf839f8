#define CHECK(c) if (!(c)) return 0
#define REQUIRE(condition) CHECK(condition)
#define LARGER(a, b) ((a) > (b) ? (a) : (b))
#define EITHER(first, ...)                     \
  do {                                         \
    if (first /* cheap */ || (__VA_ARGS__))    \
      sum++;                                   \
  } while (0)
#define IS_SMALL(x) (x >= 0 && x < 5)
