#!/usr/bin/env bash
# Makes the files beside it from kernels.cu. The tests keep them because they must run without the
# CUDA toolkit. Needs offloadprof.jar, and ptxas, nvlink and fatbinary (CUDA 13.0) on the PATH:
#   ./dev package && ./dev exec formats/code-object/src/test/resources/cuda/make.sh
set -euo pipefail
cd "$(dirname "$0")"

java -jar ../../../../../../dist/offloadprof.jar compile --coverage --offload-arch=sm_75 \
  -o kernels.ptx kernels.cu -fcoverage-mcdc -fcoverage-compilation-dir=.

# ptxas writes relocations without addends for sm_80, and with them for sm_90.
for architecture in sm_80 sm_90; do
  ptxas -arch=$architecture kernels.ptx -o $architecture.cubin
done
ptxas -arch=sm_90 --compile-only kernels.ptx -o relocatable.cubin
nvlink -arch=sm_90 relocatable.cubin -o linked.cubin

entries=(--image3=kind=ptx,sm=75,file=kernels.ptx
  --image3=kind=elf,sm=80,file=sm_80.cubin
  --image3=kind=elf,sm=90,file=sm_90.cubin)
fatbinary --create=lz4.fatbin --compress-all --compress-mode=speed "${entries[@]}"
fatbinary --create=zstd.fatbin --compress-all "${entries[@]}"
fatbinary --create=plain.fatbin --compress=false --image3=kind=elf,sm=90a,file=sm_90.cubin
