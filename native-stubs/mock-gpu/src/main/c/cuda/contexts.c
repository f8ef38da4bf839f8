// Primary and created contexts, and each thread's stack of them.
#include "cuda.h"

enum { STACK_DEPTH = 64 };

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
// Destroyed contexts stay, since they may still be current on other threads; new ones reuse them.
static struct list contexts;
static struct context *primaries[MAX_DEVICES];
static uint64_t last_id;
static _Thread_local struct context *stack[STACK_DEPTH];
static _Thread_local size_t depth;

struct context *current_context(void) { return depth ? stack[depth - 1] : NULL; }

static struct context *new_context(struct device *device, bool is_primary) {
  FOR_EACH(struct context, context, contexts)
    if (!is_primary && !context->is_primary && !context->active && !context->holders &&
        context->device == device)
      return context;
  struct context *context = mock_zeroed(sizeof *context);
  context->device = device;
  context->is_primary = is_primary;
  context->id = ++last_id;
  mock_list_add(&contexts, context);
  return context;
}

static bool exists(const struct context *context) {
  LOCKED(&lock);
  if (!mock_list_has(&contexts, context))
    return false;
  if (!context->is_primary && !context->active && !context->holders)
    mock_abort("context %p is used after its destruction. The driver reads freed memory here",
               (void *)context);
  return true;
}

static void pop(void) {
  LOCKED(&lock);
  stack[--depth]->holders--;
}

static void deactivate(struct context *context) {
  if (!context->active)
    return;
  mock_device_drain(context->device);
  unload_modules_of(context);
  mock_destroy_streams_of(context);
  mock_free_all_of(context);
  context->active = false;
  context->id = ++last_id;
}

static int push(struct context *context) {
  LOCKED(&lock);
  if (!exists(context))
    return context ? INVALID_CONTEXT : INVALID_VALUE;
  if (depth == STACK_DEPTH)
    mock_abort("%d contexts are pushed on one thread, and none is popped", STACK_DEPTH);
  context->holders++;
  stack[depth++] = context;
  return OK;
}

// Declares `primary` and holds the lock, or fails the call.
#define PRIMARY(ordinal)                                                                           \
  if (!mock_device(PLATFORM_CUDA, ordinal))                                                        \
    return INVALID_DEVICE;                                                                         \
  LOCKED(&lock);                                                                                   \
  if (!primaries[ordinal])                                                                         \
    primaries[ordinal] = new_context(mock_device(PLATFORM_CUDA, ordinal), true);                   \
  struct context *primary = primaries[ordinal]

CUDA_CALL(INIT, cuDevicePrimaryCtxRetain, (struct context * *context, int ordinal),
          (context, ordinal)) {
  if (!context)
    return INVALID_VALUE;
  PRIMARY(ordinal);
  primary->references++;
  primary->active = true;
  return ANSWER(context, primary);
}

CUDA_CALL(INIT, cuDevicePrimaryCtxRelease_v2, (int ordinal), (ordinal)) {
  PRIMARY(ordinal);
  if (!primary->references)
    return INVALID_CONTEXT;
  if (!--primary->references)
    deactivate(primary);
  return OK;
}

// A reset releases nothing, and the context works again once it is retained.
CUDA_CALL(INIT, cuDevicePrimaryCtxReset_v2, (int ordinal), (ordinal)) {
  PRIMARY(ordinal);
  deactivate(primary);
  return OK;
}

CUDA_CALL(INIT, cuDevicePrimaryCtxGetState, (int ordinal, unsigned *flags, int *active),
          (ordinal, flags, active)) {
  PRIMARY(ordinal);
  return ANSWER(flags, 0) ? INVALID_VALUE : ANSWER(active, primary->active);
}

CUDA_CALL(INIT, cuCtxCreate_v2, (struct context * *created, unsigned flags, int ordinal),
          (created, flags, ordinal)) {
  struct device *device = mock_device(PLATFORM_CUDA, ordinal);
  if (!device || !created)
    return device ? INVALID_VALUE : INVALID_DEVICE;
  LOCKED(&lock);
  *created = new_context(device, false);
  (*created)->active = true;
  (*created)->references = 1;
  return push(*created);
}

static int destroy(struct context *context) {
  LOCKED(&lock);
  if (!exists(context) || context->is_primary || !context->active)
    return context ? INVALID_CONTEXT : INVALID_VALUE;
  deactivate(context);
  if (current_context() == context)
    pop();
  return OK;
}

CUDA_CALL(INIT, cuCtxDestroy_v2, (struct context * context), (context)) { return destroy(context); }

CUDA_CALL(CONTEXT, cuCtxAttach, (struct context * *context, unsigned flags), (context, flags)) {
  LOCKED(&lock);
  current_context()->references += !current_context()->is_primary;
  return ANSWER(context, current_context());
}

CUDA_CALL(CONTEXT, cuCtxDetach, (struct context * context), (context)) {
  LOCKED(&lock);
  if (context != current_context())
    return INVALID_CONTEXT;
  return context->is_primary || --context->references ? OK : destroy(context);
}

CUDA_CALL(INIT, cuCtxGetCurrent, (struct context * *context), (context)) {
  return ANSWER(context, current_context());
}

CUDA_CALL(INIT, cuCtxSetCurrent, (struct context * context), (context)) {
  if (context == current_context())
    return OK;
  if (context && !exists(context))
    return INVALID_CONTEXT;
  if (depth)
    pop();
  return context ? push(context) : OK;
}

CUDA_CALL(INIT, cuCtxPushCurrent_v2, (struct context * context), (context)) {
  return push(context);
}

CUDA_CALL(INIT, cuCtxPopCurrent_v2, (struct context * *context), (context)) {
  if (!depth)
    return INVALID_CONTEXT;
  if (context)
    *context = current_context();
  pop();
  return OK;
}

CUDA_CALL(INIT, cuCtxGetDevice, (int *ordinal), (ordinal)) {
  return depth ? ANSWER(ordinal, current_context()->device->ordinal) : INVALID_CONTEXT;
}

CUDA_CALL(CONTEXT, cuCtxSynchronize, (void), ()) {
  return mock_capture_break_all(PLATFORM_CUDA) ? CAPTURE_UNSUPPORTED
                                               : mock_device_drain(current_context()->device);
}

CUDA_CALL(INIT, cuCtxGetId, (struct context * context, uint64_t *id), (context, id)) {
  LOCKED(&lock);
  context = context ?: current_context();
  return exists(context) ? ANSWER(id, context->id) : INVALID_CONTEXT;
}
