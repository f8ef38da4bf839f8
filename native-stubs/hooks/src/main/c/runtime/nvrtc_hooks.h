// Hooks each copy of NVRTC in the process.
#pragma once

// For one thread at a time.
void nvrtc_hooks_search(void);
