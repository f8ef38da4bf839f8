// The operations in which the lanes of a wave see each other: votes, shuffles and reductions.
#include "lanes.h"

enum { NO_LANE = -1, ROW = 16 };

// Waits for the lanes that do the operation together with this one.
static const struct wave *meet(const struct site *site, uint64_t offer) {
  mock_lane->offer = offer;
  mock_stop_at(site->position);
  return mock_lane->wave;
}

static uint64_t offer_of(const struct wave *wave, int lane, uint64_t otherwise) {
  return lane >= 0 && lane < MAX_WAVE_LANES && wave->active >> lane & 1 ? wave->offers[lane]
                                                                        : otherwise;
}

static int this_lane(void) { return mock_lane->index; }

static int wave_size(void) { return mock_lane->wave->run->wave_size; }

OPERATION(llvm_amdgcn_wave_barrier) { return meet(site, 0), 0; }

OPERATION(llvm_amdgcn_ballot) { return meet(site, x[0])->votes; }

OPERATION(llvm_amdgcn_inverse_ballot) { return x[0] >> this_lane() & 1; }

// The name ends with the type of the operands.
static int operand_bits(const struct site *site) { return atoi(strrchr(site->name, '.') + 2); }

static int64_t with_sign(uint64_t value, int bits) {
  return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

// These two are ballots of a comparison, whose kind is LLVM's number for it.
OPERATION(llvm_amdgcn_icmp) {
  enum { FIRST_KIND = 32 };
  uint64_t a = x[0], b = x[1], kind = x[2] - FIRST_KIND;
  int64_t c = with_sign(a, operand_bits(site)), d = with_sign(b, operand_bits(site));
  bool holds[] = {a == b, a != b, a > b, a >= b, a<b, a <= b, c> d, c >= d, c < d, c <= d};
  return kind < COUNT_OF(holds) ? meet(site, holds[kind])->votes : mock_refuse(site);
}

OPERATION(llvm_amdgcn_fcmp) {
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
  double a = mock_float_value(x[0], site->float_bits), b = mock_float_value(x[1], site->float_bits);
  return meet(site, x[2] & (a == b ? EQUAL : a > b ? GREATER : a < b ? LESS : UNORDERED))->votes;
}

static uint64_t lanes_below(void) { return (UINT64_C(1) << this_lane()) - 1; }

OPERATION(llvm_amdgcn_mbcnt_lo) { return x[1] + __builtin_popcountll(x[0] & lanes_below()); }

OPERATION(llvm_amdgcn_mbcnt_hi) { return x[1] + __builtin_popcountll(x[0] & lanes_below() >> 32); }

OPERATION(llvm_amdgcn_readfirstlane) {
  const struct wave *wave = meet(site, x[0]);
  return wave->offers[__builtin_ctzll(wave->active)];
}

OPERATION(llvm_amdgcn_readlane) { return offer_of(meet(site, x[0]), x[1] % wave_size(), 0); }

OPERATION(llvm_amdgcn_writelane) { return (int)(x[1] % wave_size()) == this_lane() ? x[0] : x[2]; }

// A GPU whose own waves have 32 lanes permutes each half of a larger wave by itself.
static int lane_at(uint64_t byte_address, int lane) {
  int span = mock_lane->wave->run->launch->program->device->wave_size;
  return lane / span * span + byte_address / 4 % span;
}

OPERATION(llvm_amdgcn_ds_bpermute) {
  return offer_of(meet(site, x[1]), lane_at(x[0], this_lane()), 0);
}

// Each lane names the receiver. Of several senders, the highest wins.
OPERATION(llvm_amdgcn_ds_permute) {
  const struct wave *wave = meet(site, (uint64_t)lane_at(x[0], this_lane()) << 32 | x[1]);
  uint32_t received = 0;
  FOR_EACH_BIT(sender, wave->active)
    if ((int)(wave->offers[sender] >> 32) == this_lane())
      received = wave->offers[sender];
  return received;
}

static int in_quad(int lane, uint64_t choices) {
  return (lane & ~3) | (choices >> 2 * (lane & 3) & 3);
}

OPERATION(llvm_amdgcn_ds_swizzle) {
  enum { QUADS = 0x8000, ROTATE = 0xC000, FFT = 0xE000, TO_THE_RIGHT = 1 << 10 };
  int lane = this_lane(), low = x[1] & 31, middle = x[1] >> 5 & 31, high = x[1] >> 10 & 31;
  if (x[1] >= FFT)
    return mock_refuse(site);
  int source = x[1] >= ROTATE
                   ? (lane & low) | ((lane + (x[1] & TO_THE_RIGHT ? -middle : middle)) & ~low)
               : x[1] >= QUADS ? in_quad(lane, x[1])
                               : ((lane & low) | middle) ^ high;
  return offer_of(meet(site, x[0]), (lane & 32) | (source & 31), 0);
}

// The lane that a "data-parallel primitive" reads.
static int dpp_source(const struct site *site, int lane, uint64_t control) {
  int column = lane % ROW, row = lane - column, amount = control % ROW;
  switch (control) {
  case 0 ... 0xFF:
    return in_quad(lane, control);
  case 0x101 ... 0x10F: // row_shl
    return column + amount < ROW ? lane + amount : NO_LANE;
  case 0x111 ... 0x11F: // row_shr
    return column >= amount ? lane - amount : NO_LANE;
  case 0x121 ... 0x12F: // row_ror
    return row + (column + ROW - amount) % ROW;
  case 0x130: // wave_shl
    return lane + 1;
  case 0x134: // wave_rol
    return (lane + 1) % wave_size();
  case 0x138: // wave_shr
    return lane - 1;
  case 0x13C: // wave_ror
    return (lane + wave_size() - 1) % wave_size();
  case 0x140: // row_mirror
    return lane ^ 15;
  case 0x141: // row_half_mirror
    return lane ^ 7;
  case 0x142: // row_bcast:15
    return row - 1;
  case 0x143: // row_bcast:31
    return lane > 31 ? 31 : NO_LANE;
  case 0x150 ... 0x15F: // row_share
    return row + amount;
  case 0x160 ... 0x16F: // row_xmask
    return lane ^ amount;
  default:
    return mock_refuse(site);
  }
}

// `x` is the value, the control, the rows and banks that take part, and whether no source means 0.
static uint64_t move_dpp(const struct site *site, uint64_t old, const uint64_t *x) {
  int lane = this_lane();
  uint64_t read = offer_of(meet(site, x[0]), dpp_source(site, lane, x[1]), x[4] ? 0 : old);
  return x[2] >> lane / ROW & x[3] >> lane / 4 % 4 & 1 ? read : old;
}

OPERATION(llvm_amdgcn_update_dpp) { return move_dpp(site, x[0], x + 1); }

OPERATION(llvm_amdgcn_mov_dpp) { return move_dpp(site, x[0], x); }

OPERATION(llvm_amdgcn_mov_dpp8) {
  int lane = this_lane();
  return offer_of(meet(site, x[0]), (lane & ~7) | (x[1] >> 3 * (lane & 7) & 7), 0);
}

// `x` is the old value, the value, two words of choices, and two flags for a missing source.
static uint64_t permute_row(const struct site *site, int lane, const uint64_t *x) {
  int source = lane / ROW * ROW + ((x[3] << 32 | x[2]) >> 4 * (lane % ROW) & 15);
  return offer_of(meet(site, x[1]), source, x[5] ? 0 : x[0]);
}

OPERATION(llvm_amdgcn_permlane16) { return permute_row(site, this_lane(), x); }

OPERATION(llvm_amdgcn_permlanex16) { return permute_row(site, this_lane() ^ ROW, x); }

OPERATION(llvm_amdgcn_permlane64) { return offer_of(meet(site, x[0]), this_lane() ^ 32, x[0]); }

#define REDUCTION(name, combined)                                                                  \
  OPERATION(llvm_amdgcn_wave_reduce_##name) {                                                      \
    if (site->float_bits)                                                                          \
      return mock_refuse(site);                                                                    \
    const struct wave *wave = meet(site, x[0]);                                                    \
    uint64_t a = wave->offers[__builtin_ctzll(wave->active)];                                      \
    FOR_EACH_BIT(lane, wave->active & (wave->active - 1)) {                                        \
      uint64_t b = wave->offers[lane];                                                             \
      a = combined;                                                                                \
    }                                                                                              \
    return a;                                                                                      \
  }
#define SIGNED(value) with_sign(value, operand_bits(site))

REDUCTION(add, a + b)
REDUCTION(and, (a & b))
REDUCTION(or, a | b)
REDUCTION(xor, a ^ b)
REDUCTION(umin, a < b ? a : b)
REDUCTION(umax, a > b ? a : b)
REDUCTION(min, SIGNED(a) < SIGNED(b) ? a : b)
REDUCTION(max, SIGNED(a) > SIGNED(b) ? a : b)

// LLVM's own device runtime is a library, so an image that was linked with it has no IR for these.
OPERATION(__llvm_profile_instrument_gpu) {
  bool is_full = __builtin_popcountll(meet(site, 0)->active) == wave_size();
  __atomic_fetch_add((uint64_t *)mock_reach(x[0], sizeof(uint64_t)), x[2], __ATOMIC_RELAXED);
  if (is_full && x[1])
    __atomic_fetch_add((uint64_t *)mock_reach(x[1], sizeof(uint64_t)), x[2], __ATOMIC_RELAXED);
  return 0;
}

OPERATION(__llvm_profile_sampling_gpu) {
  const struct run *run = mock_lane->wave->run;
  const uint32_t *grid = run->launch->geometry.grid, *at = run->workgroup;
  return !((at[0] + grid[0] * (at[1] + grid[1] * at[2])) & ((UINT64_C(1) << x[0] % 64) - 1));
}
