#pragma once

template <class T> T magnitude(T x) {
  if constexpr (T(-1) < T(0)) {
    if (x < 0)
      return -x;
  }
  return x;
}

template <int N> struct Repeat {
  static int apply(int x) { return N > 2 && x % 2 ? Repeat<N - 1>::apply(x + 1) : x; }
};
template <> struct Repeat<0> {
  static int apply(int x) { return x; }
};

template <class T> T neverInstantiated(T x) { return x ? 1 : 2; }

inline int usedByOneUnit(int x) {
  return x > 2 && x < 6 ? 1 : 0;
}

inline int usedByNoUnit(int x) { return x; }

struct Shape {
  explicit Shape(int sides) : sides(sides > 2 ? sides : 3) {}
  virtual ~Shape() {}
  virtual int corners() const { return sides; }
  int sides;
};

int fromOtherUnit(int x);
