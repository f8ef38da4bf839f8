// Each function runs for x from 0 to 99. The tests find lines by their comments.
#include "check.h"

static int inRange(int x) {
  CHECK(x >= 10 && x < 1000); // two in an argument
  return 1;
}

static int inMacros(int x) {
  int sum = LARGER(x, 79); // in a body
  EITHER(x < 3, x % 10 == 0 && x != 50); // several lines
  REQUIRE(x == 7 || (x > 19 && !(x == 21 || x == 22)) || x < 2); // nested
  CHECK(IS_SMALL(x) || x > 89); // a macro in an argument
  return sum;
}

static int plain(int x) {
  int a_rather_long_name_for_the_number_that_was_passed = x;
  if (a_rather_long_name_for_the_number_that_was_passed * 2 + a_rather_long_name_for_the_number_that_was_passed > // long
      LARGER(x, 1000) && x != 3) {
    x++; // dead

    x++;
  }
  if (x < 0) return LARGER(x, 1) - 1; // part of a line
  return x;
}

static int wide(int x) {
  return x & 1 && x & 2 && x & 4 && x & 8 && x & 16 && (x & 32 || x & 64 || x & 128); // eight
}

template <class T>
T clamp(T x, T low, T high) { // template
  auto above = [&] {
    return x > high; // lambda
  };
  if (x < low && low > 0) // below
    return low; // raised
  return above() ? high : x;
}

static int excused(int x) {
  if (x > 500) // LCOV_EXCL_BR_LINE
    return 1; // LCOV_EXCL_LINE
  return 0;
}

int main() {
  int sum = 0;
  for (int x = 0; x < 100; x++) { // loop
    sum += inRange(x) + inMacros(x) + plain(x) + wide(x) + excused(x);
    sum += clamp(x, 10, 79);
    if (x < 30)
      sum += clamp(x + 0.5f, 0.0f, 20.0f);
  }
  return sum == 0;
}
