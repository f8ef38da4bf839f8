#!/usr/bin/env bash
# Runs on NVIDIA's driver the checks that the mock CUDA driver passes in ./dev test.
#   ./dev exec scripts/check-mock-cuda.sh pack FOLDER [sm_90]   after ./dev package, on any machine
#   FOLDER/check-mock-cuda.sh run                               needs the GPU
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

case ${1:-} in
  pack)
    mock=$here/../native-stubs/mock-gpu/src
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    mkdir -p "$2"
    cp "$0" "$2"
    java -jar "$here/../dist/offloadprof.jar" compile --coverage --offload-arch="${3:-sm_90}" \
      -o "$2/kernels.ptx" "$mock/test/c/kernels.hip"
    # The mock only lends the linker its symbols.
    "$mock/main/c/build.sh" "$work"
    "$OFFLOADPROF_CLANG" -std=gnu23 -pthread "$mock/test/c/cuda_conformance.c" \
      -o "$2/cuda_conformance" -L"$work" -l:libcuda.so.1
    sed -n 's/^CHECK(\(.*\)) {/\1/p' "$mock/test/c/cuda_conformance.c" > "$2/checks"
    ;;
  run)
    status=0
    while read -r check; do
      if timeout 60 "$here/cuda_conformance" "$check" "$here/kernels.ptx"; then
        echo "ok: $check"
      else
        echo "FAILED: $check"
        status=1
      fi
    done < "$here/checks"
    exit $status
    ;;
  *) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
