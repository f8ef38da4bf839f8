extern "C" __attribute__((global)) void second(int *value) {
  if (*value > 0) {
    value[*value] = 0;
  }
}
