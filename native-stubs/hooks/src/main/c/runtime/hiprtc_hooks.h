// Tells Java what hiprtc compiles, and has HIP load a build with counters in place of that code.
// The application still gets what hiprtc made, so a cache of its own never holds counters.
#pragma once

// Hooks the copies of hiprtc and HIP in the process. For one thread at a time.
void hiprtc_hooks_search(void);
