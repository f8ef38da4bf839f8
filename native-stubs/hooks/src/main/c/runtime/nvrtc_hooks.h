// Redirects the functions of each copy of NVRTC, whenever and from wherever it is loaded.
#pragma once

void nvrtc_hooks_install(void);
