// The functions that clang's host code calls, in place of LLVM's libclang_rt.profile_rocm.
#pragma once

// Queues a NOTE for each library that brings that collector all the same, once.
void entry_points_report_rivals(void);
