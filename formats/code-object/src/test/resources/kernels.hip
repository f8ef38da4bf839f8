static __attribute__((device, noinline)) int twice_if_small(int x) {
  return x > 3 && x < 9 ? x * 2 : x;
}

extern "C" __attribute__((global)) void first(int *values, int count) {
  for (int i = 0; i < count; i++) {
    if (values[i] & 1) {
      values[i] = twice_if_small(values[i]);
    }
  }
}
