#!/usr/bin/env bash
# usage: scripts/run.sh [ARGUMENT...]
# Installs what is missing, builds burnish and runs it with the arguments. Where there is no display, what the viewer
# would show is rendered to showcase.png instead.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
"$root/scripts/setup.sh"

burnish() {
    cargo run --release --locked --manifest-path "$root/Cargo.toml" -- "$@"
}

opens_viewer() {
    case ${1:-} in
        render | bench | info | devices | list | graph | lobe | completions | help | -h | --help | -V | --version) return 1 ;;
    esac
}

if opens_viewer "$@" && [ "$(uname)" = Linux ] && [ -z "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    burnish render "$@" -o showcase.png
    echo "There is no display, so the picture is in showcase.png" >&2
else
    burnish "$@"
fi
