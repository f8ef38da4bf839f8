// Repeats each of the application's links with rewritten inputs. The application gets its own
// cubin, which it may keep in a cache, and the other is loaded in its place by cuda_rewriter.
#pragma once

#include "cuda_driver.h"
#include "cuda_options.h"

// Each follows the driver's function, if that succeeded.
void cuda_linker_created(cu_handle link, const struct options *options, const void *caller);
void cuda_linker_data_added(cu_handle link, int type, const void *data, size_t size,
                            const struct options *options);
void cuda_linker_file_added(cu_handle link, int type, const char *path,
                            const struct options *options);
void cuda_linker_completed(cu_handle link, void *const *cubin, const size_t *size);

void cuda_linker_forget(cu_handle link);
