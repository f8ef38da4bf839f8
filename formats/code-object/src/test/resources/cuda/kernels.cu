static __attribute__((device, noinline)) int twice_if_small(int x) {
  return x > 3 && x < 9 ? x * 2 : x;
}

extern "C" __attribute__((global)) void first(int *value) {
  if (*value & 1) {
    *value = twice_if_small(*value);
  }
}
