// Over n = 1, 2, 3 and 6, each operand is seen to change the result alone.
extern "C" __global__ void decide(int *out, int n) {
  if ((n == 1 || n % 2 == 0) && n < 5)
    out[0] = 1;
}
