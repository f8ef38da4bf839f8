extern "C" __attribute__((global)) void indirect(int *value, int (*function)(int)) {
  *value = function(*value);
}
