# Sourced by ./dev. Finds the tools that the build needs and installs the missing ones with
# micromamba into .toolchain/ (or $OFFLOADPROF_TOOLCHAIN). Exports:
#   JAVA_HOME            JDK 25
#   OFFLOADPROF_CLANG    clang 23: compiles the kernels, and is the C compiler of the native parts
#   OFFLOADPROF_LLVM22   folder of clang, lld, llvm-profdata, llvm-cov and the other LLVM 22 tools
#   PATH                 with mvn, and the linker and bundler that clang 23 calls

toolchain=${OFFLOADPROF_TOOLCHAIN:-$root/.toolchain}

# The tests call the profile reader inside libLLVM 23, whose layout they know for this release only.
clang_release=23.1.3
llvm22_tools=(clang clang++ clang-offload-bundler ld.lld lld llvm-cov llvm-objcopy llvm-profdata)

# install NAME WHAT PACKAGE...: makes sure that $toolchain/NAME holds the packages.
install() {
  local prefix=$toolchain/$1 what=$2
  shift 2
  [[ -f $prefix/.complete ]] && return
  command -v micromamba > /dev/null || fail "$what is missing. Install it, or put micromamba on" \
    "the PATH and ./dev will install these conda-forge packages into $prefix: $*"
  echo "Installing $what into $prefix" >&2
  rm -rf "$prefix"
  micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
    "$@" >&2 || fail "micromamba could not install $what ($*). Its message is above."
  touch "$prefix/.complete"
}

# The folder that holds the real file behind a command, or nothing.
real_folder() {
  local path
  path=$(command -v "$1") && dirname "$(readlink -f "$path")" || true
}

# find_jdk VERSION: prints its home.
find_jdk() {
  local home store
  for home in "${JAVA_HOME:-}" "$(real_folder javac)/.." /usr/lib/jvm/*; do
    if [[ -x $home/bin/javac ]] && grep -qs "^JAVA_VERSION=\"$1" "$home/release"; then
      (cd "$home" && pwd)
      return
    fi
  done
  install "jdk$1" "JDK $1" "openjdk=$1"
  # Like a distribution's JDK, trust what the system trusts, such as a company's proxy.
  for store in /etc/ssl/certs/java/cacerts /etc/pki/java/cacerts; do
    [[ ! -s $store ]] || ln -sf "$store" "$toolchain/jdk$1/lib/jvm/lib/security/cacerts"
  done
  echo "$toolchain/jdk$1/lib/jvm"
}

find_maven() {
  command -v mvn && return
  install maven 'Maven 3.8 or newer' maven
  echo "$toolchain/maven/bin/mvn"
}

find_clang23() {
  local clang
  for clang in "${OFFLOADPROF_CLANG:-}" clang-23 clang; do
    if "$clang" --version 2> /dev/null | grep -q "clang version $clang_release"; then
      command -v "$clang"
      return
    fi
  done
  # The sysroot sets the oldest glibc that the native parts run on.
  install clang23 "clang $clang_release with compiler-rt" \
    "clangxx=$clang_release" "compiler-rt=$clang_release" sysroot_linux-64=2.28
  echo "$toolchain/clang23/bin/clang"
}

find_llvm22() {
  local folder tool
  for folder in "${OFFLOADPROF_LLVM22:-}" "$(real_folder llvm-profdata-22)"; do
    for tool in "${llvm22_tools[@]}"; do
      [[ -n $folder && -x $folder/$tool ]] || continue 2
    done
    echo "$folder"
    return
  done
  install llvm22 'LLVM 22 (Debian: clang-22 clang-tools-22 libclang-rt-22-dev lld-22 llvm-22)' \
    clangxx=22 clang-tools=22 compiler-rt=22 lld=22 llvm-tools=22
  echo "$toolchain/llvm22/bin"
}

# Only the tests of the HTML report need a browser. Exports OFFLOADPROF_CHROMIUM.
require_chromium() {
  local name
  for name in "${OFFLOADPROF_CHROMIUM:-}" chromium chromium-browser google-chrome; do
    OFFLOADPROF_CHROMIUM=$(command -v "$name") && export OFFLOADPROF_CHROMIUM && return
  done
  if [[ $EUID == 0 ]] && command -v apt-get > /dev/null; then
    echo "Installing Chromium with apt-get" >&2
    apt-get --quiet=2 update >&2 && DEBIAN_FRONTEND=noninteractive \
      apt-get --quiet=2 install --no-install-recommends chromium fonts-dejavu-core >&2
  fi
  OFFLOADPROF_CHROMIUM=$(command -v chromium) || fail "the tests need Chromium. Install it" \
    "(Debian: sudo apt-get install chromium), or name it or Chrome in OFFLOADPROF_CHROMIUM."
  export OFFLOADPROF_CHROMIUM
}

# Only the tests and the benchmarks need NVIDIA's compilers. Exports OFFLOADPROF_CUDA.
require_cuda() {
  [[ -z ${OFFLOADPROF_CUDA:-} ]] || return 0
  install cuda "nvcc, ptxas and NVRTC 13.0 (or set OFFLOADPROF_CUDA to a toolkit's folder)" \
    cuda-version=13.0 cuda-nvcc-impl cuda-cudart-static cuda-driver-dev cuda-nvrtc gxx=14 \
    sysroot_linux-64=2.28
  export OFFLOADPROF_CUDA=$toolchain/cuda
}

# JCuda needs NVRTC 12. Exports OFFLOADPROF_NVRTC12, the folder of its library.
require_nvrtc12() {
  [[ -z ${OFFLOADPROF_NVRTC12:-} ]] || return 0
  install nvrtc12 "NVRTC 12 (or set OFFLOADPROF_NVRTC12 to its folder)" cuda-nvrtc=12.6
  export OFFLOADPROF_NVRTC12=$toolchain/nvrtc12/lib
}

# The tests hook the real hiprtc, which needs no GPU. Exports OFFLOADPROF_HIPRTC, its library.
require_hiprtc() {
  [[ -z ${OFFLOADPROF_HIPRTC:-} ]] || return 0
  install hip "hiprtc 6.3 (or set OFFLOADPROF_HIPRTC to libhiprtc.so.6)" hip-runtime-amd=6.3.3
  export OFFLOADPROF_HIPRTC=$toolchain/hip/lib/libhiprtc.so.6
}

# The mock's tests run ROCm's math and printf. Exports OFFLOADPROF_DEVICE_LIBS, the bitcode's folder.
require_device_libs() {
  [[ -z ${OFFLOADPROF_DEVICE_LIBS:-} ]] || return 0
  install device-libs "ROCm's device libraries 6.4 (or set OFFLOADPROF_DEVICE_LIBS to their folder)" \
    --no-deps rocm-device-libs=6.4.3
  export OFFLOADPROF_DEVICE_LIBS=$toolchain/device-libs/lib/amdgcn/bitcode
}

# One test starts the agent on a Java that is too old for it. Exports OFFLOADPROF_JAVA8.
require_java8() {
  [[ -z ${OFFLOADPROF_JAVA8:-} ]] || return 0
  install java8 "Java 8 (or set OFFLOADPROF_JAVA8 to its java command)" openjdk=8
  export OFFLOADPROF_JAVA8=$toolchain/java8/bin/java
}

# require_jdk VERSION: the tests also run on Java 17 and 21. Exports OFFLOADPROF_JDK<VERSION>.
require_jdk() {
  local variable=OFFLOADPROF_JDK$1 home
  home=${!variable:-$(find_jdk "$1")}
  export "$variable=$home"
}

# require_clang VERSION: the tests also build with the compilers of older ROCm releases. Exports
# OFFLOADPROF_LLVM<VERSION>, the folder of that clang, its linker and its profile tools.
require_clang() {
  local variable=OFFLOADPROF_LLVM$1
  [[ -z ${!variable:-} ]] || return 0
  install "llvm$1" "LLVM $1 (or set $variable to its bin folder)" \
    "clangxx=$1" "clang-tools=$1" "lld=$1" "llvm-tools=$1"
  export "$variable=$toolchain/llvm$1/bin"
}

# The tests build an example with CMake, whose FindJNI needs no AWT from 3.24 on. Exports
# OFFLOADPROF_CMAKE and OFFLOADPROF_NINJA.
require_cmake() {
  local version
  OFFLOADPROF_CMAKE=${OFFLOADPROF_CMAKE:-$(command -v cmake || true)}
  OFFLOADPROF_NINJA=${OFFLOADPROF_NINJA:-$(command -v ninja || true)}
  version=$("$OFFLOADPROF_CMAKE" --version 2> /dev/null | sed -n 's/^cmake version //p' || true)
  if [[ -z $OFFLOADPROF_NINJA ]] || ! printf '%s\n' 3.24 "$version" | sort -C -V; then
    install cmake "CMake 3.24 or newer, with Ninja" 'cmake>=3.24' ninja
    OFFLOADPROF_CMAKE=$toolchain/cmake/bin/cmake
    OFFLOADPROF_NINJA=$toolchain/cmake/bin/ninja
  fi
  export OFFLOADPROF_CMAKE OFFLOADPROF_NINJA
}

# All that the tests need, but for a browser.
require_test_tools() {
  require_cuda
  require_nvrtc12
  require_hiprtc
  require_device_libs
  require_jdk 17
  require_jdk 21
  require_clang 17
  require_clang 20
  require_cmake
  require_java8
}

JAVA_HOME=$(find_jdk 25)
maven=$(find_maven)
OFFLOADPROF_CLANG=$(find_clang23)
OFFLOADPROF_LLVM22=$(find_llvm22)
[[ ! -f $toolchain/cuda/.complete ]] || require_cuda
# Once the tests have run, ./dev mvn can run them too.
[[ ! -f $toolchain/java8/.complete ]] || require_test_tools

# clang 23 is packaged without these, and looks for them on the PATH.
mkdir -p "$toolchain/bin"
for tool in lld ld.lld clang-offload-bundler llvm-objcopy; do
  [[ $toolchain/bin/$tool -ef $OFFLOADPROF_LLVM22/$tool ]] ||
    ln -sf "$OFFLOADPROF_LLVM22/$tool" "$toolchain/bin/$tool"
done

export JAVA_HOME OFFLOADPROF_CLANG OFFLOADPROF_LLVM22
export PATH=$JAVA_HOME/bin:$toolchain/bin:$PATH:${maven%/*}
