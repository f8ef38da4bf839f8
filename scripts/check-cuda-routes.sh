#!/usr/bin/env bash
# Runs each CUDA route under the agent on a real NVIDIA GPU, and compares its counts with the CPU's.
#   ./dev exec scripts/check-cuda-routes.sh pack FOLDER [sm_90]   needs the CUDA 13 toolkit, no GPU
#   FOLDER/check-cuda-routes.sh run                               needs the GPU and libcudart.so.13
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)

pack() {
  local folder architecture=${2:-sm_90} root=$here/.. toolkit=${CUDA_HOME:-/usr/local/cuda}
  folder=$(realpath -m "$1")
  maven() { mvn --file "$root/pom.xml" --batch-mode --quiet -Dquick -Dmaven.test.skip "$@"; }
  maven --projects packaging/all,examples --also-make package
  "$here/gpu-bundle.sh" "$folder"
  mkdir -p "$folder/lib"
  cp "$0" "$folder"
  cp "$root"/examples/target/{examples.jar,lib/{jcuda,cuda,javacpp}-*.jar} "$folder/lib"
  for natives in org.jcuda:jcuda-natives:12.6.0 org.bytedeco:cuda:13.1-9.19-1.5.13 \
    org.bytedeco:javacpp:1.5.13; do
    maven --non-recursive dependency:copy -Dartifact="$natives:jar:linux-x86_64" \
      -DoutputDirectory="$folder/lib"
  done

  cd "$folder"
  java -jar offloadprof.jar compile --pgo --offload-arch="$architecture" -o steps.ptx \
    "$root/examples/kernels/steps.hip"
  "$toolkit/bin/fatbinary" --create=steps.fatbin --compress-all \
    --image3=kind=ptx,sm="${architecture#sm_}",file=steps.ptx
  "$OFFLOADPROF_CLANG" -x cuda --cuda-host-only -nogpuinc -nogpulib -w -O2 -fPIC \
    -include "$root/device-runtime/src/main/c/no-sdk/offloadprof_kernel.h" \
    -Xclang -target-sdk-version=12.0 -Xclang -fcuda-include-gpubinary -Xclang steps.fatbin \
    -I"$JAVA_HOME/include" -I"$JAVA_HOME/include/linux" \
    -c "$root/examples/kernels/steps_jni.hip" -o steps.o
  link() { "$OFFLOADPROF_CLANG" --driver-mode=g++ -shared steps.o -L"$toolkit/lib64" "$@"; }
  link -lcudart_static -ldl -lrt -lpthread -o libsteps-static.so
  link -lcudart -o libsteps-shared.so
  rm steps.o
}

# How often the numbers up to each argument take the odd and the even step.
count_on_cpu() {
  awk 'BEGIN {
    for (a = 1; a < ARGC; a++)
      for (i = 1; i <= ARGV[a] + 0; i++)
        for (x = i; x != 1;) if (x % 2) { odd++; x = 3 * x + 1 } else { even++; x /= 2 }
    print odd, even
  }' "$@"
}

# The same from a text profile, where a function's first count is the sixth line after its name.
count_in_profile() {
  awk '/(odd|even)_step$/ { name = $0; sub(/.*;/, "", name); line = NR + 6 } NR == line { count[name] = $0 }
    END { print count["odd_step"] + 0, count["even_step"] + 0 }'
}

# check NAME PROGRAM ARGUMENT...
check() {
  local name=$1 program=$2 counts=(1000 20000) found
  shift 2
  java() { timeout 60 "$work/jre/bin/java" --enable-native-access=ALL-UNNAMED "$@"; }
  java -javaagent:"$here/offloadprof.jar=file=$work/$name/steps.profraw" -cp "$here/lib/*" \
    "dev.offloadprof.examples.routes.$program" "$@" "${counts[@]}" > "$work/$name.log" 2>&1 &&
    found=$(java -jar "$here/offloadprof.jar" merge --text -o - "$work/$name"/*.profraw \
      2> /dev/null |
      count_in_profile)
  if [[ ${found:-} == "$(count_on_cpu "${counts[@]}")" ]] && ! grep -qi offloadprof "$work/$name.log"; then
    echo "ok: $name ($found)"
  else
    echo "FAILED: $name counted '${found:-}'"
    cat "$work/$name.log"
    return 1
  fi
}

run() {
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  tar -xzf "$here/jre.tgz" -C "$work"
  cd "$here"
  export LD_LIBRARY_PATH=${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}${CUDA_HOME:-/usr/local/cuda}/lib64
  local status=0
  check jcuda JCudaSteps steps.ptx || status=1
  check javacpp JavaCppSteps steps.ptx || status=1
  for way in module proc_address library context_destroy primary_release primary_reset; do
    check "$way" FfmSteps "cuda_$way" steps.ptx || status=1
  done
  check compressed_module FfmSteps cuda_module steps.fatbin || status=1
  check static_cudart JniSteps libsteps-static.so || status=1
  check shared_cudart JniSteps libsteps-shared.so || status=1
  return $status
}

case ${1:-} in
  pack | run) "$@" ;;
  *) sed -n '2,4s/^# //p' "$0" >&2 && exit 2 ;;
esac
