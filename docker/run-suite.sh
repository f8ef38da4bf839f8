#!/usr/bin/env bash
# Usage: run-suite.sh JAVA_ARGUMENT...
# Runs Java in a copy of the built project that is mounted at /project, which stays unchanged.
set -euo pipefail

# What the tests compile for themselves is left out, since it links with the host's toolchain.
mkdir -p /tmp/project/device-tests/support/target
tar --create --directory=/project --exclude=./.git --exclude=./.toolchain --exclude=./build \
  --exclude=target . | tar --extract --directory=/tmp/project --no-same-owner

cd /tmp/project
exec /opt/offloadprof/dev exec java -Dproject.root=/tmp/project "$@"
