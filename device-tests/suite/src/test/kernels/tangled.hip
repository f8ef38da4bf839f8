// Control flow that is hard to follow: jumps out of scopes, cases that fall through, folded tests.
struct Leaving {
  int *count;
  __device__ ~Leaving() { ++*count; }
};

struct Range {
  const int *first, *last;
  __device__ const int *begin() { return first; }
  __device__ const int *end() { return last; }
};

template <int N> __device__ int folded(int x) {
  if constexpr (N > 1)
    x++;
  else
    x--;
  if (N > 3 && x % 3)
    x *= 2;
  return x;
}

static __device__ __noinline__ int depth(int x) {
  if (x < 2)
    return x;
  return depth(x / 2) + 1;
}

extern "C" __global__ void tangled(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = i;
  if (i >= n)
    return;
  const int divisors[] = {3, 7, 31, 11};
  for (int divisor : Range{divisors, divisors + 4}) {
    Leaving scope{out + i};
    if (i % divisor == 1)
      continue;
    if (i % divisor == 2)
      break;
    if (i % divisor == 30)
      return;
    x += divisor;
  }
again:
  if (x % 5 != 0) {
    Leaving scope{out + i};
    if (++x % 2)
      goto again;
    if (x % 7 == 0)
      goto done;
    x += 10;
  }
  switch (i % 11) {
  case 0:
    return;
  case 1:
    x++;
  case 2:
  case 3: {
    Leaving scope{out + i};
    if (x % 2)
      break;
    x += 2;
  }
  default:
    x += 3;
    break;
  case 5 ... 7:
    x += 4;
  }
  while (int rest = x-- % 6) {
    if (rest > 4)
      continue;
    do {
      if (++out[i] % 4 == 0)
        break;
      if (out[i] % 3 == 0)
        continue;
      out[n + i] = x;
    } while (out[i] % 2 && rest > 1);
  }
  x += x % 3 ?: i;
  (i % 2 ? x : out[i]) += folded<1>(i) + folded<4>(i) + depth(i);
  if (n < 0)
    __builtin_trap();
  if (i > 40 ? x % 2 : x % 3 || i % 4)
    x++;
  else
    return;
done:
  out[n + i] = x;
}
