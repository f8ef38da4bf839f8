// Reads this process's memory at addresses that may be invalid.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns how many bytes could be read. Never faults.
size_t host_memory_read(void *into, uintptr_t address, size_t size);
