// Linked with caller.cu.
__device__ int odd_part(int x) {
  while (x % 2 == 0)
    x /= 2;
  return x;
}
