#!/usr/bin/env bash
# Checks the CUDA hooks against the real driver and cudart. Needs an NVIDIA GPU and nvcc 12.5 or
# later, but no JVM. Usage: check-cuda-driver.sh FOLDER_OF_LIBOFFLOADPROF
set -euo pipefail
library=$(realpath "$1")
root=$(dirname "$0")/..
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

build() {
  nvcc -std=c++17 -arch="${CUDA_ARCH:-native}" -I"$root/native-stubs/src/main/c/runtime" \
    "$root/native-stubs/src/test/cuda/driver_check.cu" "$@"
}
link=(-L"$library" -loffloadprof -lcuda -Xlinker -rpath,"$library")
build "${link[@]}" -cudart static -o "$work/static" &
build "${link[@]}" -cudart shared -Xfatbin -compress-all -o "$work/shared" &
build -cubin -o "$work/check.cubin" &
build -fatbin -Xfatbin -compress-all -o "$work/check.fatbin" &
wait

status=0
check() {
  echo "== $*"
  (cd "$work" && timeout 60 env "$@") || status=1
}
check ./static
check LD_LIBRARY_PATH="$(dirname "$(command -v nvcc)")/../lib64:${LD_LIBRARY_PATH:-}" ./shared
check CUDA_MODULE_LOADING=EAGER ./static
check ./static check.cubin
check ./static check.fatbin
exit $status
