#!/usr/bin/env bash
# Packs the device tests and the GPU benchmarks for an NVIDIA machine with no Java and no clang.
#   ./dev pack FOLDER [sm_90 [BENCHMARK_ROW...]]   on any machine
#   ./dev pack FOLDER sm_90 java17                 Java 17 and its tests, in place of JDK 25 and all
#   TESTS=CLASS_PATTERN ./dev pack ...             only those tests
#   FOLDER/run tests [CLASS_PATTERN]               on the GPU machine, which needs the CUDA 13 toolkit
#   FOLDER/run bench ROW...
#   FOLDER/run java ARGUMENT...                    the packed Java, for FOLDER/offloadprof.jar
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

# device_tests JAVA ROOT LIB ARCHITECTURE PROPERTY CLASS_PATTERN
device_tests() {
  "$1" --enable-native-access=ALL-UNNAMED -Dproject.root="$2" -Dtest.gpu="$4" "$5" -cp "$3/*" \
    org.junit.platform.console.ConsoleLauncher execute --disable-banner --disable-ansi-colors \
    --fail-if-no-tests --details=summary --select-package=dev.offloadprof.devicetests \
    --include-classname=".*\.($6)" --include-tag='any-gpu | nvidia' --exclude-tag=no-gpu-runtime
}

pack() {
  local root=$here/.. folder architecture=${2:-sm_90}
  folder=$(realpath -m "$1")
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  mvn --file "$root/pom.xml" --batch-mode --quiet -Dquick -DskipTests -Pbench,pack \
    --projects device-tests/suite,device-tests/older-java,device-tests/benchmarks --also-make package
  mkdir -p "$work"/{lib,project/dist} "$folder"
  cp "$root"/device-tests/benchmarks/target/lib/*.jar "$work/lib"
  cp "$root"/device-tests/suite/target/lib/*.jar "$work/lib"
  if [[ ${3:-} == java17 ]]; then
    rm "$work"/lib/offloadprof-device-tests-*-tests.jar
    cp "$root"/device-tests/older-java/target/*-tests.jar "$work/lib"
    PATH=$OFFLOADPROF_JDK17/bin:$PATH
    set -- "$1" "$2"
  fi
  cp "$root/dist/offloadprof.jar" "$work/project/dist"
  (cd "$root" && git ls-files -z '*.cu' '*.hip' '*_conformance.c' '*/instructions.txt' | xargs -0 cp --parents -t "$work/project")
  echo "$architecture" > "$work/architecture"

  # With test.pack, each test builds its kernels and then stops.
  device_tests java "$(cd "$root" && pwd)" "$work/lib" "$architecture" -Dtest.pack="$work/builds" "${TESTS:-.*Test}"
  if (($# > 2)); then
    java -Dproject.root="$root" -cp "$work/lib/*" dev.offloadprof.bench.Bench --prepare --folder "$work/bench" "${@:3}"
  fi
  jlink --strip-debug --no-header-files --no-man-pages --output "$work/jre" --add-modules \
    java.instrument,java.logging,java.management,java.naming,java.xml,jdk.jfr,jdk.unsupported,jdk.zipfs
  tar --create --gzip --directory="$work" --file="$folder/contents.tgz" .
  cp "$root/dist/offloadprof.jar" "$folder"
  cp "$0" "$folder/run"
}

unpack() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  tar --extract --directory="$work" --file="$here/contents.tgz"
  export OFFLOADPROF_CUDA=${OFFLOADPROF_CUDA:-${CUDA_HOME:-/usr/local/cuda}} PATH=$work/jre/bin:$PATH
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$OFFLOADPROF_CUDA/lib64
}

case ${1:-} in
  pack) pack "${@:2}" ;;
  tests)
    unpack
    device_tests java "$work/project" "$work/lib" "$(< "$work/architecture")" \
      -Dtest.packed="$work/builds" "${2:-.*Test}"
    ;;
  bench)
    unpack
    java --enable-native-access=ALL-UNNAMED -cp "$work/lib/*" dev.offloadprof.bench.Bench --run \
      --folder "$work/bench" "${@:2}"
    ;;
  java) unpack && "$@" ;;
  *) sed -n '2,8s/^# //p' "$0" >&2 && exit 2 ;;
esac
