#!/usr/bin/env bash
# Runs the demo and BusyService on a GPU machine that has neither Java nor clang.
#   ./dev exec scripts/check-demo.sh pack FOLDER ARCHITECTURE   after ./dev demo, on any machine
#   FOLDER/check-demo.sh run OUTPUT_FOLDER [THREADS]            on the GPU machine
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

case ${1:-} in
  pack)
    "$here/gpu-bundle.sh" "$2"
    cp "$0" "$here/../examples/target/examples.jar" "$2"
    java -jar "$2/offloadprof.jar" compile --coverage --offload-arch="$3" -o "$2/kernels.image" \
      "$here/../examples/kernels/kernels.cu"
    ;;
  run)
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    tar -xzf "$here/jre.tgz" -C "$work"
    "$work/jre/bin/java" -jar "$here/offloadprof.jar" doctor "$here/kernels.image"
    for discover in false true; do
      "$work/jre/bin/java" --enable-native-access=ALL-UNNAMED \
        -Doffloadprof.discover=$discover -Doffloadprof.verbose=true \
        -Doffloadprof.file="$2/demo.profraw" -cp "$here/offloadprof.jar:$here/examples.jar" \
        dev.offloadprof.examples.Demo "$here/kernels.image" "${3:-4000000}"
    done
    "$work/jre/bin/java" --enable-native-access=ALL-UNNAMED -Doffloadprof.file="$work/busy.profraw" \
      -cp "$here/offloadprof.jar:$here/examples.jar" \
      dev.offloadprof.examples.BusyService "$here/kernels.image" "${3:-4000000}"
    ;;
  *) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
