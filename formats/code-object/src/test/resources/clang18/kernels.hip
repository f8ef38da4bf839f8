#ifdef ON_CPU
#define KERNEL
#else
#define KERNEL __attribute__((global))
#endif

// Tables of one, two and eight bytes, each with conditions that are proven and some that are not.
extern "C" KERNEL void decide(int *out, int x) {
  if (x > 2 && x < 100)
    out[0]++;
  if ((x & 1 && x & 2) || (x & 4 && x < 50))
    out[1]++;
  if (x == 1 || x == 3 || (x > 5 && (x == 7 || x == 90)) || x < 0)
    out[2]++;
}

#ifdef ON_CPU
__attribute__((no_profile_instrument_function)) int main() {
  int out[3] = {};
  for (int x = 0; x < 10; x++)
    decide(out, x);
}
#endif
