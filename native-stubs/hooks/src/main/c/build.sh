#!/usr/bin/env bash
# Builds liboffloadprof.so. Usage: build.sh OUTPUT [CLANG_FLAG...]
set -euo pipefail
output=$(realpath -m "$1")
shift
clang=${OFFLOADPROF_CLANG:?is not set. Build with ./dev}
cd "$(dirname "$0")"

# Folders count too, since deleting a source changes only its folder.
[[ -f $output && -z $(find . -newer "$output" -print -quit) ]] && exit

# conda-forge's clang comes with the glibc 2.28 sysroot, and with a configuration that would write
# this machine's paths into the library.
flags=(--no-default-config)
for sysroot in "$(dirname "$clang")"/../*-conda-linux-gnu/sysroot; do
  [[ -d $sysroot ]] && flags+=(--sysroot="$sysroot")
done

mkdir -p "$(dirname "$output")"
# nodelete: other libraries keep pointers to the hooks for the life of the process.
"$clang" "${flags[@]}" -std=gnu17 -D_GNU_SOURCE -O2 -Wall -Wextra -Werror \
  -isystem "$JAVA_HOME/include" -isystem "$JAVA_HOME/include/linux" \
  -fPIC -fvisibility=hidden -fstack-protector-strong -shared -fuse-ld=lld \
  -Wl,-soname,liboffloadprof.so,-z,nodelete,-z,now,-z,relro,--as-needed,--build-id=sha1 \
  "$@" runtime/*.c -ldl -lpthread -o "$output"
