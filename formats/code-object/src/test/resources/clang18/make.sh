#!/bin/bash
# Makes the files in this folder with LLVM 18 and its compiler-rt, which the tests do not install.
# Usage: make.sh BIN_FOLDER [PROFILE_LIBRARY]
set -euo pipefail
bin=$1
here=$(cd "$(dirname "$0")" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
cp "$here/kernels.hip" .

flags=(-Xclang -fprofile-instrument=clang -Xclang -fcoverage-mapping -Xclang -fcoverage-mcdc
  -Xclang -fcoverage-compilation-dir=/src)
"$bin/clang" -x hip --offload-arch=gfx1100 --offload-device-only --no-gpu-bundle-output -nogpuinc \
  -nogpulib -O2 -fno-ident -B "$bin" "${flags[@]}" kernels.hip -o "$here/kernels.hsaco"

# The front end numbers counters and test vectors alike for the CPU.
"$bin/clang" -x c++ -DON_CPU "${flags[@]}" -c kernels.hip -o on-cpu.o
cc on-cpu.o -Wl,-u,__llvm_profile_runtime,--build-id=none \
  "${2:-$("$bin/clang" -print-file-name=libclang_rt.profile-x86_64.a)}" -o on-cpu
LLVM_PROFILE_FILE=$here/cpu.profraw ./on-cpu

cd "$here"
"$bin/llvm-profdata" merge cpu.profraw -o cpu.profdata
"$bin/llvm-profdata" merge cpu.profraw --text -o cpu.proftext
"$bin/llvm-cov" export -instr-profile cpu.profdata kernels.hsaco > llvm-cov.json
