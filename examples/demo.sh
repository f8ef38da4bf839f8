#!/usr/bin/env bash
# The whole job, as a user would do it: compile, run, report. Run it as ./dev demo [THREADS].
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
threads=${1:-20000}
source=$root/examples/kernels/kernels.cu
out=$root/build/demo
jar=$root/dist/offloadprof.jar
# Each step ends before the optimising compiler could pay for itself.
java=(java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC)

example() {
  "${java[@]}" --enable-native-access=ALL-UNNAMED \
    -cp "$root/examples/target/examples.jar:$root/examples/target/lib/*" "$@"
}

rm -rf "$out"
mkdir -p "$out"
if architecture=$(example dev.offloadprof.examples.Gpu); then
  "${java[@]}" -jar "$jar" compile --coverage --offload-arch="$architecture" \
    -o "$out/kernels.image" "$source"
else
  echo 'No GPU found. A mock of HIP simulates the kernels on the CPU instead.'
  "${java[@]}" -cp "$jar:$root/native-stubs/mock-gpu/target/classes" dev.offloadprof.mock.Main \
    "$out/mock" compile "$out/kernels.image" coverage gfx1100 "$source"
  export LD_LIBRARY_PATH=$out/mock
fi

example -Doffloadprof.file="$out/profiles/demo.profraw" dev.offloadprof.examples.Demo \
  "$out/kernels.image" "$threads"
"${java[@]}" -jar "$jar" report --format text "$out/profiles" | sed -n '/^Where divergence/,/^$/p'
"${java[@]}" -jar "$jar" report --format html -o "$out/report" "$out/profiles"
