// Device memory. Its addresses lie in a window that the host cannot touch; the bytes are kept in a
// second window of the same size. That is a file, so that the PTX simulator can map it too.
#include "core.h"
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, GARBAGE = 0xA5 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list allocations; // by address
static _Atomic uint64_t window;
static int file;
static char *backing;
// For each page, where its allocation ends, or 0. Running kernels read it without the lock.
static _Atomic uint64_t *ends;

static void *reserve(size_t size, int protection, int flags, int descriptor) {
  void *memory = mmap(NULL, size, protection, flags | MAP_NORESERVE, descriptor, 0);
  if (memory == MAP_FAILED)
    mock_abort("cannot reserve address space for device memory: %m");
  madvise(memory, size, MADV_DONTDUMP);
  return memory;
}

// The caller holds the lock.
static void open_windows(void) {
  if (window)
    return;
  size_t size = DEVICE_MEMORY_BYTES + DEVICE_MEMORY_BYTES / PAGE * sizeof *ends;
  if ((file = memfd_create("mock-gpu", MFD_CLOEXEC)) < 0 || ftruncate(file, size))
    mock_abort("cannot make the file that holds device memory: %m");
  backing = reserve(size, PROT_READ | PROT_WRITE, MAP_SHARED, file);
  ends = (_Atomic uint64_t *)(backing + DEVICE_MEMORY_BYTES);
  window = (uint64_t)reserve(DEVICE_MEMORY_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1);
}

struct memory_file mock_memory_file(void) {
  LOCKED(&lock);
  open_windows();
  return (struct memory_file){file, window, (uint64_t)backing};
}

static uint64_t whole_pages(uint64_t size) { return (size + PAGE - 1) / PAGE * PAGE; }

static void mark_pages(const struct allocation *allocation, uint64_t end) {
  uint64_t first = (allocation->address - window) / PAGE;
  for (uint64_t page = 0; page < whole_pages(allocation->size) / PAGE; page++)
    ends[first + page] = end;
}

// Takes the lowest gap, so that a reload gets the address that the unload gave up.
uint64_t mock_allocate(struct device *device, enum memory_kind kind, const void *owner,
                       uint64_t size) {
  if (!size || size > DEVICE_MEMORY_BYTES)
    return 0;
  if (kind != MEMORY_CODE && mock_enter("allocate", device->ordinal, OUT_OF_MEMORY))
    return 0;
  LOCKED(&lock);
  open_windows();
  uint64_t address = window + PAGE, room = whole_pages(size) + PAGE;
  size_t index = 0;
  for (; index < allocations.count; index++) {
    struct allocation *next = allocations.items[index];
    if (address + room <= next->address)
      break;
    address = next->address + whole_pages(next->size) + PAGE;
  }
  if (address + room > window + DEVICE_MEMORY_BYTES)
    return 0;

  struct allocation *allocation = mock_zeroed(sizeof *allocation);
  *allocation = (struct allocation){address, size, kind, device, owner};
  mock_list_add(&allocations, allocation);
  memmove(allocations.items + index + 1, allocations.items + index,
          (allocations.count - 1 - index) * sizeof *allocations.items);
  allocations.items[index] = allocation;
  memset(backing + (address - window), kind == MEMORY_CODE ? 0 : GARBAGE, size);
  mark_pages(allocation, address + size);
  return address;
}

static struct allocation *find(uint64_t address) {
  FOR_EACH(struct allocation, allocation, allocations)
    if (address - allocation->address < allocation->size)
      return allocation;
  return NULL;
}

bool mock_find_allocation(uint64_t address, struct allocation *found) {
  LOCKED(&lock);
  struct allocation *allocation = find(address);
  if (allocation)
    *found = *allocation;
  return allocation;
}

static void release(struct allocation *allocation) {
  if (allocation->kind != MEMORY_CODE)
    mock_enter("free", allocation->device->ordinal, 0);
  mark_pages(allocation, 0);
  madvise(backing + (allocation->address - window), whole_pages(allocation->size), MADV_REMOVE);
  mock_list_remove(&allocations, allocation);
  free(allocation);
}

bool mock_free(uint64_t address, enum memory_kind kind) {
  LOCKED(&lock);
  struct allocation *allocation = find(address);
  if (!allocation || allocation->address != address || allocation->kind != kind)
    return false;
  release(allocation);
  return true;
}

void mock_free_all_of(const void *owner) {
  LOCKED(&lock);
  for (size_t i = allocations.count; i--;)
    if (((struct allocation *)allocations.items[i])->owner == owner)
      release(allocations.items[i]);
}

bool mock_is_device_address(uint64_t address) {
  return window && address - window < DEVICE_MEMORY_BYTES;
}

uint64_t mock_device_address(uint64_t address) {
  uint64_t offset = window ? address - (uint64_t)backing : DEVICE_MEMORY_BYTES;
  return offset < DEVICE_MEMORY_BYTES ? window + offset : address;
}

void *mock_backing(uint64_t address, uint64_t size) {
  if (!mock_is_device_address(address))
    return NULL;
  uint64_t end = ends[(address - window) / PAGE];
  return address < end && size <= end - address ? backing + (address - window) : NULL;
}

static void *reachable(uint64_t address, size_t size) {
  void *bytes = mock_backing(address, size);
  if (!bytes && mock_is_device_address(address))
    mock_abort("a copy of %zu bytes at %#lx leaves live device memory. The real runtime takes "
               "such an address for the host's, and crashes",
               size, address);
  return bytes ? bytes : (void *)address;
}

void mock_copy(uint64_t to, uint64_t from, size_t size) {
  if (!size)
    return;
  char *target = reachable(to, size);
  const char *source = reachable(from, size);
  if (((uintptr_t)target | (uintptr_t)source | size) % sizeof(uint64_t)) {
    memmove(target, source, size);
    return;
  }
  // Like a DMA engine, never tear a counter that a kernel is adding to.
  for (size_t i = 0; i < size / sizeof(uint64_t); i++)
    __atomic_store_n((uint64_t *)target + i,
                     __atomic_load_n((const uint64_t *)source + i, __ATOMIC_RELAXED),
                     __ATOMIC_RELEASE);
}

static uint64_t count_allocations(bool of_code) {
  LOCKED(&lock);
  uint64_t count = 0;
  FOR_EACH(struct allocation, allocation, allocations)
    count += (allocation->kind == MEMORY_CODE) == of_code;
  return count;
}

uint64_t mock_gpu_live_allocations(void) { return count_allocations(false); }

uint64_t mock_gpu_loaded_code_objects(void) { return count_allocations(true); }

int mock_gpu_read(uint64_t address, void *into, size_t size) {
  if (!mock_backing(address, size))
    return -1;
  mock_copy((uint64_t)into, address, size);
  return 0;
}

int mock_gpu_write(uint64_t address, const void *from, size_t size) {
  if (!mock_backing(address, size))
    return -1;
  mock_copy(address, (uint64_t)from, size);
  return 0;
}
