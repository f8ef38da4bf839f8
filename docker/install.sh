#!/usr/bin/env bash
# Puts the project's toolchain into an image that is based on Debian or Ubuntu.
set -euo pipefail

if [[ ! -f /etc/ssl/certs/ca-certificates.crt ]]; then
  apt-get --quiet=2 update
  DEBIAN_FRONTEND=noninteractive apt-get --quiet=2 install --no-install-recommends ca-certificates
  rm -rf /var/lib/apt/lists/*
fi

# ./dev installs whatever it does not find.
export MAMBA_ROOT_PREFIX=/opt/offloadprof/downloads
/opt/offloadprof/dev setup
rm -rf "$MAMBA_ROOT_PREFIX"
