#!/usr/bin/env bash
# Checks on an NVIDIA GPU that a JVM which goes wrong exits, and leaves the right counts.
#   ./dev exec scripts/check-demo.sh pack FOLDER ARCHITECTURE   after ./dev demo, on any machine
#   scripts/check-cuda-mishaps.sh FOLDER                        on the GPU machine
set -euo pipefail
folder=${1:?$(sed -n '2,4s/^# //p' "$0")}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
tar -xzf "$folder/jre.tgz" -C "$work"
java() { timeout 60 "$work/jre/bin/java" --enable-native-access=ALL-UNNAMED "$@"; }

# A function's counts follow the line that announces them, in a text profile.
collatz_in() {
  java -jar "$folder/offloadprof.jar" merge --text -o - "$1"/*.profraw 2> /dev/null |
    sed -n '/^collatz$/,/^$/p' | sed '1,/Counter Values/d; /^[^0-9]/,$d; /^$/d'
}

status=0
for mishap in destroyed-context faulting-kernel busy-at-exit full-memory; do
  for discover in true false; do
    out=$work/$mishap-$discover
    SECONDS=0
    if expected=$(java -Doffloadprof.discover=$discover -Doffloadprof.file="$out/app.profraw" \
      -cp "$folder/offloadprof.jar:$folder/examples.jar" dev.offloadprof.examples.Mishaps \
      "$folder/kernels.image" $mishap) && [[ $(collatz_in "$out") == "$expected" ]]; then
      echo "ok: $mishap, discover=$discover, in $SECONDS s"
    else
      echo "FAILED: $mishap, discover=$discover"
      status=1
    fi
  done
done
exit $status
