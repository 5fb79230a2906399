#!/usr/bin/env bash
# usage: scripts/test.sh [ARGUMENT...]
# Installs what is missing and runs `cargo test` with the arguments.
set -euo pipefail
cd "$(dirname "$0")/.."
scripts/setup.sh vulkan-validationlayers xvfb xauth xdotool
exec cargo test --locked "$@"
