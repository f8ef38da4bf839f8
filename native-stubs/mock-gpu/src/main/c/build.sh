#!/usr/bin/env bash
# Usage: build.sh FOLDER [CLANG_FLAG...]
# Builds the mock libraries into FOLDER, leaving alone those that are newer than their sources.
set -euo pipefail
mkdir -p "$1"
folder=$(cd "$1" && pwd)
shift
flags=(-std=gnu23 -D_GNU_SOURCE -Wall -Werror -fPIC -pthread "$@")
cd "$(dirname "$0")"

# Usage: build FILE SOURCE_FOLDER [CLANG_ARGUMENT...]
build() {
  local file=$folder/$1 sources=$2
  shift 2
  if [[ -e $file && -z $(find build.sh ./*/*.h "$sources" -newer "$file") ]]; then
    return
  fi
  "${OFFLOADPROF_CLANG:-clang}" "${flags[@]}" "$sources"/*.c -o "$file" -Wl,-rpath,'$ORIGIN' \
    -L"$folder" "$@" -ldl
}

# The libraries start threads, so they must stay mapped when an application closes them.
library() {
  build "$@" -shared -Wl,-soname,"$1" -Wl,-z,nodelete
}

library libmockgpu.so core -lm
library libhsa-runtime64.so.1 hsa -fvisibility=hidden -lmockgpu
library libamdhip64.so.6 hip -fvisibility=hidden -lmockgpu -l:libhsa-runtime64.so.1 \
  -Wl,--version-script=hip/versions.map
library libcuda.so.1 cuda -fvisibility=hidden -lmockgpu
build code-keys tools -lmockgpu
