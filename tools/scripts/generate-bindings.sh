#!/usr/bin/env bash
# Regenerates hip-bindings/ and cuda-bindings/ with the jextract on the PATH.
# The committed output came from the headers of HIP 6.2, ROCr 6.3 and CUDA 13.0.
set -euo pipefail
if (($# != 2)); then
  echo "Usage: $0 ROCM_INCLUDE_FOLDER CUDA_INCLUDE_FOLDER" >&2
  exit 2
fi
root=$(cd "$(dirname "$0")/../.." && pwd)

generate() {
  local module=$root/$1
  rm -rf "$module/src/main/java22/dev"
  jextract "@$module/jextract/arguments.txt" -I "$2" --output "$module/src/main/java22" \
    "$module/jextract/functions.h"
}

generate hip-bindings "$1"
generate cuda-bindings "$2"
