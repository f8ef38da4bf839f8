// Finds the run-time compilers, NVRTC and hiprtc, as they are loaded.
#pragma once

void late_libraries_watch(void);

// dlsym, for those that the search calls.
void *late_libraries_find(void *library, const char *name);
