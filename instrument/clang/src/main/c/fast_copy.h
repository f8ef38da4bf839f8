// The part of runtime.c that counts lanes alone; see FastCopy.java.
#pragma once

// A launch of at most this many workgroups is measured in full.
#define OFP_SMALL_LAUNCH 64

ENTRY ofp_u32 __offloadprof_unmeasured_share(void) {
  ofp_u32 share = ofp_read_shards().unmeasured_share;
  return ofp_has_more_workgroups(OFP_SMALL_LAUNCH) ? share : 0;
}

// Multiplying by the golden ratio spreads the sample evenly over a grid of any shape. The first
// workgroup is always in it.
ENTRY _Bool __offloadprof_is_unmeasured(ofp_u32 share) {
  const ofp_u32 golden = -0x9e3779b1;
  ofp_u32 x = ofp_workgroup_id(0), y = ofp_workgroup_id(1), z = ofp_workgroup_id(2);
  return x * golden + y * (40507 * golden) + z * (1000003 * golden) - 1 < share;
}

// Unmeasured counts have one plane, which lies before the first. The host keeps the shards until
// every kernel that saw an unmeasured share has ended.
OFFLOADPROF_INLINE ofp_u64 ofp_unmeasured_shard(ofp_u32 hint) {
  struct ofp_shards shards = ofp_read_shards();
  return shards.bias - ((hint & shards.shard_mask) + 1) * (ofp_u64)(ofp_u32)shards.shard_stride;
}

// Called at the start, where the waits for its inputs overlap with the kernel's own.
ENTRY ofp_u64 __offloadprof_unmeasured_shard(void) {
  return ofp_pin(ofp_unmeasured_shard(ofp_shard_hint()));
}

OUT_OF_LINE void ofp_add_alone(ofp_u32 start, ofp_u32 size, ofp_u64 count) {
  ofp_u64 shard = ofp_unmeasured_shard(ofp_own_shard_hint());
#pragma nounroll
  do
    ofp_add(ofp_address(__offloadprof_groups()[start + --size].standard) + shard, count);
  while (size);
}

ENTRY void __offloadprof_add_alone(ofp_u32 start, ofp_u32 size, ofp_u64 count) {
  ofp_add_alone(start, size, count);
}

#ifdef OFFLOADPROF_HAS_WAVE_SUM
OFFLOADPROF_INLINE int ofp_can_sum_words(ofp_lanes lanes) { return 1; }

ENTRY ofp_u32 __offloadprof_sum_word(ofp_u64 lanes, ofp_u32 word) { return ofp_sum(lanes, word); }
#else
// The lanes of a partial wave keep their own words, and each adds its own.
OFFLOADPROF_INLINE int ofp_can_sum_words(ofp_lanes lanes) { return lanes == ofp_all_lanes(); }

ENTRY ofp_u32 __offloadprof_sum_word(ofp_u64 lanes, ofp_u32 word) {
  if (__builtin_expect(ofp_can_sum_words(lanes), 1)) {
#pragma unroll
    for (ofp_u32 bit = 1; bit < 64; bit *= 2)
      if (bit < ofp_wave_size())
        word += ofp_read_across(word, bit);
  }
  return word;
}
#endif

// Where a counter's count lies in the words of a flush. `position` is 32 times the word, plus the
// lowest bit.
struct __attribute__((aligned(16))) ofp_field {
  ofp_u64 *counter;
  ofp_u32 mask, position;
};

// Each rewritten unit defines this for itself.
const IN_DEVICE_MEMORY struct ofp_field *__offloadprof_fields(void);

// Each lane takes another field, so that one instruction adds to 32 or 64 counters. A caller with
// fewer words repeats its last one, and the choice among them folds away.
ENTRY void __offloadprof_add_fields(ofp_u64 active, ofp_u64 shard, ofp_u32 start, ofp_u32 size,
                                    ofp_u32 w0, ofp_u32 w1, ofp_u32 w2, ofp_u32 w3, ofp_u32 w4,
                                    ofp_u32 w5, ofp_u32 w6, ofp_u32 w7) {
  ofp_lanes lanes = active;
  int summed = ofp_can_sum_words(lanes), fits_wave = size <= ofp_wave_size();
  ofp_u32 first = summed ? ofp_popcount((ofp_lanes)(lanes & ofp_lanes_up_to())) : 1;
#pragma nounroll
  for (ofp_u32 nth = first; nth <= size; nth += summed ? ofp_popcount(lanes) : 1) {
    const IN_DEVICE_MEMORY struct ofp_field *field =
        __offloadprof_fields() + start + ofp_pin(nth) - 1;
    ofp_u32 at = field->position, word = w7;
    word = at < 7 * 32 ? w6 : word;
    word = at < 6 * 32 ? w5 : word;
    word = at < 5 * 32 ? w4 : word;
    word = at < 4 * 32 ? w3 : word;
    word = at < 3 * 32 ? w2 : word;
    word = at < 2 * 32 ? w1 : word;
    word = at < 1 * 32 ? w0 : word;
    ofp_u32 count = word >> at % 32 & field->mask;
    // Among few counters, adding 0 costs less than a branch around it.
    if (count || fits_wave)
      ofp_add(ofp_address(field->counter) + shard, count);
    if (__builtin_expect(fits_wave && lanes == ofp_all_lanes(), 1))
      break;
  }
}

ENTRY ofp_u32 __offloadprof_read_word(unsigned char *bitmap, ofp_u32 size) {
  ofp_u32 seen = 0;
#pragma unroll
  for (int i = 0; i < 4; i++)
    if (i < size)
      seen |= (ofp_u32)((IN_DEVICE_MEMORY unsigned char *)bitmap)[i] << 8 * i;
  return seen;
}

ENTRY void __offloadprof_set_word_if_new(unsigned char *bitmap, ofp_u32 bits, ofp_u32 seen) {
  if (__builtin_expect((bits & ~seen) != 0, 0))
    ofp_set_word(bitmap, bits);
}
