#include "shapes.h"

#include "macros.h"

namespace {
struct Circle : Shape {
  Circle() : Shape(0) {}
  int corners() const override { return 0; }
};

int mayThrow(int x) {
  if (x % 5 == 4)
    throw x;
  return x;
}

template <class F> int sumOver(int n, F f) {
  int sum = 0;
  for (int i = 0; i < n; ++i)
    sum += MAX(f(i), 1);
  return sum;
}
} // namespace

int main() {
  int total = magnitude(-3) + magnitude(3u) + magnitude(2.5) + Repeat<4>::apply(1);
  int values[] = {1, 4, 6, 9};
  for (int value : values) {
    try {
      total += mayThrow(value);
    } catch (int) {
      total--;
    } catch (...) {
      total = 0;
    }
  }
  total += sumOver(5, [](int i) { return i & 1 ? i : -i; });
  total += sumOver(3, [&](int i) {
    if (int half = i / 2; half > 0 || total < 0)
      return half;
    return fromOtherUnit(i);
  });
  Circle circle;
  Shape square(4);
  return total + circle.corners() + square.corners() == 0;
}
