// Indirect calls, memory sizes and compound conditions, with counts that follow from the argument.
int atoi(const char *);
void *memcpy(void *, const void *, unsigned long);

static int twice(int x) { return 2 * x; }
static int halve(int x) { return x / 2; }
int never(int x) { return x > 3 ? 1 : x; }
int abs(int);

int (*volatile steps[7])(int) = {twice, twice, twice, twice, halve, halve, abs};
char from[64], to[64];

__attribute__((noinline)) int decide(int a, int b, int c, int d) {
  if ((a && b) || (c && d))
    return 1;
  return a > 1 && (b || d);
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), sum = 0;
  for (int i = 0; i < 7 * n; i++) {
    sum += steps[i % 7](i);
    memcpy(to, from, steps[i % 7] == twice ? argc * 4 : argc * 16);
    sum += decide(i % 3, i & n, i % 5 == n, i & 4);
  }
  if (n == 3)
    sum += never(n);
  return sum == -1;
}
