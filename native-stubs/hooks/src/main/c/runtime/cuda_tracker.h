// Turns the life of CUDA's modules, libraries and contexts into objects. A library is one object in
// each context, whichever of the two came first.
#pragma once

#include "cuda_driver.h"
#include "image.h"

// These two release the image.
void cuda_tracker_module_loaded(cu_handle module, struct image image);
void cuda_tracker_library_loaded(cu_handle library, struct image image);

void cuda_tracker_context_created(cu_handle context);

// These wrap the driver's function, which they are given.
cu_result cuda_tracker_unload(cu_result (*unload)(cu_handle), cu_handle module_or_library);
cu_result cuda_tracker_destroy_context(cu_result (*destroy)(cu_handle), cu_handle context);
cu_result cuda_tracker_detach_context(cu_result (*detach)(cu_handle), cu_handle context);
cu_result cuda_tracker_retain_primary(cu_result (*retain)(cu_handle *, int), cu_handle *context,
                                      int device);
cu_result cuda_tracker_release_primary(cu_result (*release)(int), int device);
cu_result cuda_tracker_reset_primary(cu_result (*reset)(int), int device);

// Finds libraries in primary contexts that were made where no hook saw it.
void cuda_tracker_scan(void);

// A green context holds a reference to its device's primary context.
void cuda_tracker_green_created(cu_handle green, int device);
void cuda_tracker_green_converted(cu_handle green, cu_handle context);
cu_result cuda_tracker_destroy_green(cu_result (*destroy)(cu_handle), cu_handle green);
