// The code objects on the devices: what Java watches of each, its pins, and its last bytes.
#pragma once

#include "departure.h"

// Where a code object is. As a pattern, a zero owner or container matches any.
struct place {
  enum offloadprof_runtime runtime;
  uint64_t owner;     // hsa_agent_t or CUcontext
  uint64_t container; // what the application unloads: hsa_executable_t, CUmodule or CUlibrary
};

struct load {
  struct place place;
  uint64_t handle;
  int64_t load_delta;
  struct offloadprof_range extent; // all its device memory, where the runtime tells
  bool is_new; // just made, so an object that is leaving under the same handle is another one
};

// Queues LOADED, unless the object is known. Without an image it is only remembered, so that scans
// pass over it.
void objects_add(const struct load *load, struct blob *image);

// Lets objects_add report those again that had no image, or that Java did not want.
void objects_forget_ignored(struct place pattern);

bool objects_exist(struct place pattern);

// Waits until Java has answered the LOADED events of the matching objects, and has let go of them:
// the application may go straight on to dlclose, and Java cannot look up a symbol during that.
void objects_await_answers(struct place pattern);

// Waits until none of the matching objects is pinned, then blocks new pins and lists the objects.
// If Java keeps a pin too long, returns false and lists none, unless the unload is `forced`.
bool objects_begin_unload(struct place pattern, bool forced, struct departure **departures);

// Queues UNLOADED if the objects are `gone`, and otherwise puts them back. Frees the list.
void objects_end_unload(struct departure *departures, bool gone);

// Gives up the matching objects, whose memory was freed where no hook saw it.
void objects_lose(struct place pattern);
