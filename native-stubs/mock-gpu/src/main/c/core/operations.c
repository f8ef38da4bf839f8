// Finds the operation that a host copy calls, and has those that end a launch or do nothing.
#include "lanes.h"
#include <ctype.h>

extern const struct operation __start_mock_operations[], __stop_mock_operations[];

// Whether only types such as ".i32.p3" are left of a name.
static bool is_types(const char *rest) {
  while (rest[0] == '.' && rest[1] && strchr("ifpv", rest[1]) && isdigit(rest[2]))
    rest += 1 + strcspn(rest + 1, ".");
  return !*rest;
}

static bool is_named(const struct operation *operation, const char *name) {
  for (const char *wanted = operation->name; *wanted; wanted++, name++)
    if (*wanted != (*name == '.' ? '_' : *name))
      return false;
  return is_types(name);
}

uint64_t mock_refuse(const struct site *site) {
  mock_fail_lane(NOT_SUPPORTED, "reached %s%s, which the mock cannot run. Run this kernel on a GPU",
                 site->name, site->place);
  return 0;
}

static const struct operation *find(const struct site *site) {
  for (const struct operation *each = __start_mock_operations; each < __stop_mock_operations;
       each++)
    if (site->is_callable && is_named(each, site->name))
      return each;
  mock_refuse(site);
  return NULL;
}

EXPORT uint64_t mock_lane_call(struct site *site, const uint64_t *arguments) {
  if (!site->operation)
    site->operation = find(site);
  return site->operation->perform(site, arguments);
}

OPERATION(llvm_trap) {
  mock_fail_lane(LAUNCH_FAILURE, "trapped%s", site->place);
  return 0;
}

OPERATION(unreachable) {
  mock_fail_lane(LAUNCH_FAILURE, "got to code that the compiler took for unreachable%s",
                 site->place);
  return 0;
}

#define CHANGES_NOTHING(name)                                                                      \
  OPERATION(name) { return x[0]; }

CHANGES_NOTHING(empty_assembly)
CHANGES_NOTHING(llvm_canonicalize)
CHANGES_NOTHING(llvm_debugtrap)
CHANGES_NOTHING(llvm_invariant_start)
CHANGES_NOTHING(llvm_launder_invariant_group)
CHANGES_NOTHING(llvm_strip_invariant_group)
CHANGES_NOTHING(llvm_amdgcn_iglp_opt)
CHANGES_NOTHING(llvm_amdgcn_s_nop)
CHANGES_NOTHING(llvm_amdgcn_s_setprio)
CHANGES_NOTHING(llvm_amdgcn_s_waitcnt)
CHANGES_NOTHING(llvm_amdgcn_sched_barrier)
CHANGES_NOTHING(llvm_amdgcn_sched_group_barrier)
