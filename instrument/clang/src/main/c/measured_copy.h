// The part of runtime.c that counts both lanes and waves; see MeasuredCopy.java.
#pragma once

struct ofp_addresses {
  ofp_u64 *standard, *uniform;
};

// Each rewritten unit defines this for itself.
const IN_DEVICE_MEMORY struct ofp_addresses *__offloadprof_groups(void);

// A group is one or more counters that always step together: a run of that table.
#define GROUP_PARAMETERS ofp_u32 start, ofp_u32 size, ofp_u32 slot
#define GROUP start, size, slot

OFFLOADPROF_INLINE void ofp_commit_group(GROUP_PARAMETERS, ofp_u32 full_steps, int partial_steps,
                                         ofp_u32 partial_waves) {
#pragma nounroll
  do {
    const IN_DEVICE_MEMORY struct ofp_addresses *next = __offloadprof_groups() + (start + --size);
    struct ofp_counter counter = {next->standard, next->uniform, ofp_shard(slot)};
    ofp_commit(counter, full_steps, partial_steps, partial_waves);
  } while (size);
}

OUT_OF_LINE void ofp_add_sums(GROUP_PARAMETERS, ofp_u32 full_steps, int partial_steps,
                              ofp_u32 partial_waves) {
  ofp_commit_group(GROUP, full_steps, partial_steps, partial_waves);
}

// A call in a loop would need its registers on top of the loop's.
OFFLOADPROF_INLINE void ofp_flush_sums(GROUP_PARAMETERS, int in_loop, ofp_u32 full_steps,
                                       int partial_steps, ofp_u32 partial_waves) {
  if (in_loop)
    ofp_commit_group(GROUP, full_steps, partial_steps, partial_waves);
  else
    ofp_add_sums(GROUP, full_steps, partial_steps, partial_waves);
}

// One execution by `lanes`, of which `stepping` have step 1 and the rest 0.
OUT_OF_LINE void ofp_add_lanes(GROUP_PARAMETERS, ofp_lanes lanes, ofp_lanes stepping) {
  if (stepping && ofp_leads(stepping)) {
    ofp_u32 steps = ofp_popcount(stepping);
    int full = lanes == ofp_all_lanes();
    ofp_commit_group(GROUP, full ? steps : 0, full ? 0 : steps, !full);
  }
}

ENTRY ofp_u32 __offloadprof_slot(ofp_u32 unmeasured_share) {
  return ofp_slot(unmeasured_share != 0);
}

// Only LLVM's collector reads the wave size from a record, and it never sets up shards.
ENTRY void __offloadprof_wave_size(__UINT16_TYPE__ *field) {
  if (__builtin_expect(ofp_read_shards().bias == 0, 0))
    *field = ofp_wave_size();
}

ENTRY void __offloadprof_count_block(ofp_u64 lanes, GROUP_PARAMETERS) {
  ofp_add_lanes(GROUP, lanes, lanes);
}

ENTRY void __offloadprof_count_select(ofp_u64 lanes, GROUP_PARAMETERS, ofp_u64 step) {
  ofp_lanes stepping = ofp_lanes_with(lanes, step != 0);
  ofp_add_lanes(GROUP, lanes, step ? stepping : 0);
}

// A tally is one register in which a lane counts for itself, in fields of at most 10 bits, so that
// a whole wave's fields add up within 16. It is due for a flush once its steps reach 512, and can
// take 511 more after the last test that found it not due.
typedef ofp_u32 ofp_tally;

#define OFP_DUE 512u
#define OFP_FIELD 0x3ffu

// A block's tally has its steps in the upper half. The lower half counts the steps at which the
// lane did not lead a partial wave, which takes only a carry. The top lane leads whenever it is
// present, so its lower half counts the full waves.
#define OFP_BLOCK_STEP (1u << 16)

ENTRY void __offloadprof_tally_block(ofp_u64 lanes, ofp_tally *tally) {
  ofp_lanes most_led = ofp_lanes_up_to() - ofp_is_top_lane();
  *tally = ofp_add_carry(*tally, OFP_BLOCK_STEP, lanes, ~most_led);
}

ENTRY ofp_u32 __offloadprof_due_block(ofp_tally *tally) {
  return *tally & OFP_DUE * OFP_BLOCK_STEP;
}

ENTRY void __offloadprof_flush_block(ofp_u64 lanes, ofp_tally *tally, GROUP_PARAMETERS,
                                     int in_loop) {
  ofp_u32 sums = ofp_sum(lanes, *tally), steps = sums >> 16;
  ofp_u32 full_steps = ofp_is_top_lane() ? (*tally & OFP_FIELD) * ofp_wave_size() : 0;
  if (ofp_leads(lanes) && sums)
    ofp_flush_sums(GROUP, in_loop, full_steps, steps - full_steps, steps - (sums & 0xffff));
  *tally = 0;
}

// A select's step differs by lane. Its tally has steps, steps in full waves, and partial waves led.
#define OFP_SELECT_STEP (1u << 20)

ENTRY void __offloadprof_tally_select(ofp_u64 lanes, ofp_tally *tally, ofp_u64 step) {
  ofp_tally kind = (ofp_lanes)lanes == ofp_all_lanes() ? 1 << 10 : 0;
  ofp_lanes stepping = ofp_lanes_with(lanes, step != 0);
  *tally = step ? *tally + OFP_SELECT_STEP + (kind ? kind : ofp_leads(stepping)) : *tally;
}

ENTRY ofp_u32 __offloadprof_due_select(ofp_tally *tally) {
  return *tally & OFP_DUE * OFP_SELECT_STEP;
}

ENTRY void __offloadprof_flush_select(ofp_u64 lanes, ofp_tally *tally, GROUP_PARAMETERS,
                                      int in_loop) {
  ofp_u32 sums = ofp_sum(lanes, *tally / OFP_SELECT_STEP << 16 | (*tally & OFP_FIELD));
  ofp_u32 full_steps = ofp_sum(lanes, *tally >> 10 & OFP_FIELD);
  if (ofp_leads(lanes) && sums)
    ofp_flush_sums(GROUP, in_loop, full_steps, (sums >> 16) - full_steps, sums & 0xffff);
  *tally = 0;
}

// All workgroups share an MC/DC bitmap, so only a bit that is new is worth an atomic.
OUT_OF_LINE void ofp_set_word(unsigned char *bitmap, ofp_u32 bits) {
#pragma nounroll
  for (IN_DEVICE_MEMORY unsigned char *next = (IN_DEVICE_MEMORY void *)bitmap; bits;
       next++, bits >>= 8)
    if (bits & 0xff & ~*next)
      __atomic_fetch_or(next, bits, __ATOMIC_RELAXED);
}

ENTRY void __offloadprof_set_word(unsigned char *bitmap, ofp_u32 bits) {
  ofp_set_word(bitmap, bits);
}
