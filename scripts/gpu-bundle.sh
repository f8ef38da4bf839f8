#!/usr/bin/env bash
# Packs a small Java runtime and offloadprof into FOLDER, for a GPU machine that has neither Java nor
# clang. Run ./dev package first, then this through ./dev exec. On that machine:
#   tar -xzf FOLDER/jre.tgz -C /tmp && /tmp/jre/bin/java -javaagent:FOLDER/offloadprof.jar ...
set -euo pipefail
folder=${1:?Usage: $0 FOLDER}
root=$(cd "$(dirname "$0")/.." && pwd)

mkdir -p "$folder"
if [[ ! -f $folder/jre.tgz ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  jlink --add-modules java.instrument,java.logging,java.management,java.naming,java.xml,jdk.unsupported \
    --strip-debug --no-header-files --no-man-pages --output "$work/jre"
  tar -czf "$folder/jre.tgz" -C "$work" jre
fi
cp "$root/dist/offloadprof.jar" "$folder/"
