// Sees HIP's code objects where all of them pass, whichever call loaded them: in ROCr's loader.
#pragma once

// Has loads and unloads reported from now on. Safe in a constructor; loads and starts nothing.
void hsa_hooks_enable(void);

void hsa_hooks_scan(void);
