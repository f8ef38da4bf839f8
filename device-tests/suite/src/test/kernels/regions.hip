// Each kind of region. A comment names the one that follows it, for DivergenceTest.
#define THREAD (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define RETURN_UNLESS(condition) do { if (!(condition)) return; } while (0)

extern "C" __global__ void sides(int *out, int n) {
  /*entry*/ int i = THREAD;
  RETURN_UNLESS(i < n);
  /*after return*/ out[i] = 0;
  if (i % 32 != 7 || /*or*/ i >= 128)
    /*then*/ out[i] += 1;
  else
    /*else*/ out[i] ^= n;
  if (i < 70)
    /*first*/ out[i] *= 3;
  else if (/*else if*/ i % 5 == 0)
    /*second*/ out[i] -= i;
  else
    /*last*/ out[n + i] = 2;
  /*joined*/ out[i] += i % 4 == 0 && i < 200 ? /*true side*/ out[n + i] : /*false side*/ i;
}

struct Leaving {
  int *count;
  __device__ ~Leaving() { ++*count; }
};

extern "C" __global__ void loops(int *out, int n) {
  int i = THREAD;
  if (i >= n)
    return;
  for (int k = 0; /*for*/ k < 2 + i % 6; /*increment*/ k++) {
    /*body*/ Leaving scope{out + i};
    if ((i + k) % 3 == 0)
      /*continue*/ continue;
    /*after continue*/ out[i] += k;
    if (k == 3 && i % 2 == 0)
      /*break*/ break;
    /*after break*/ out[n + i] ^= k;
  }
  /*after for*/ int rest = i;
  while (/*while*/ rest > 0)
    /*while body*/ rest /= 3;
  do
    /*do*/ out[i] += ++rest;
  while (/*do condition*/ rest < i / 16 % 5);
}

template <typename T> __device__ T rarely(T x, int i) {
  if (i % 32 == 0)
    /*template*/ x = x * x * x + x * x * 3 + x * 5 + 7;
  return x;
}

extern "C" __global__ void ranked(int *out, int n) {
  int i = THREAD, x = out[i];
  for (int round = 0; round < 4; round++)
    if (i % 32 == round)
      /*one instruction*/ x++;
  if (i % 32 != 9) {
    out[i] = x;
  } else /*long else*/ {
    x = (x ^ x >> 15) * 22468225 + (x ^ x >> 13) * 32664899;
    x = (x ^ x >> 11) * 16777619 + (x ^ x >> 17) * 26544357;
    x = (x ^ x >> 19) * 37424513 + (x ^ x >> 12) * 11400714;
    out[i] = x / n;
  }
  out[n + i] = rarely(x, i) + (int)rarely((float)x, i);
}
