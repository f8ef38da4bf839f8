# A project of its own, to copy. It knows nothing of offloadprof: docs/wrap.md says how to run it.
cmake_minimum_required(VERSION 3.24)

set(GPU_LANGUAGE HIP CACHE STRING "HIP for AMD, or CUDA for NVIDIA")
project(primes LANGUAGES CXX ${GPU_LANGUAGE})

find_package(JNI REQUIRED COMPONENTS JVM)

set(sources src/main/native/primes.cu src/main/native/primes_jni.cu)
set_source_files_properties(${sources} PROPERTIES LANGUAGE ${GPU_LANGUAGE})
add_library(primes SHARED ${sources})
target_link_libraries(primes PRIVATE JNI::JNI)
