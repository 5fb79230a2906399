#!/usr/bin/env bash
# usage: scripts/check-package.sh [--debug] [--target-dir FOLDER]
# Installs the last commit in two ways, with `cargo install --git` and from the crate that `cargo package` makes.
# Then, with the sources gone, each binary must render the showcase and a user's model from another folder.
#   --debug       builds the dev profile
#   --target-dir  keeps the build there, so that dependencies are built once (default: $CARGO_TARGET_DIR, or none)
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

install=(cargo install --locked)
target=${CARGO_TARGET_DIR:-$work/target}
while [ $# -gt 0 ]; do
    case $1 in
        --debug) install+=(--debug) ;;
        --target-dir) target=${2:?--target-dir needs a folder} && shift ;;
        *) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
    esac
    shift
done
mkdir -p "$target"
target=$(cd "$target" && pwd)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# Cargo names its own copies of a repository after this folder.
name=burnish-check-$$
git clone --quiet "$root" "$work/$name"
"${install[@]}" --target-dir "$target" --root "$work/from-git" --git "file://$work/$name" burnish
rm -rf "${CARGO_HOME:-$HOME/.cargo}"/git/{checkouts,db}/"$name"-*

(cd "$work/$name" && cargo package --locked --no-verify --target-dir "$work/packaged")
mkdir "$work/crate"
# Cargo would take an earlier build in the target folder for this one. New times make it build again, and a profile of
# its own keeps it from replacing the checkout's.
tar -xmzf "$work"/packaged/package/burnish-*.crate -C "$work/crate" --strip-components 1
install+=(--config=profile.{dev,release}.package.burnish.codegen-units=15)
"${install[@]}" --target-dir "$target" --root "$work/from-crate" --path "$work/crate"
rm -rf "${work:?}/$name" "$work/crate" "$work/packaged" "$work/target"

mkdir -p "$work/my models" "$work/elsewhere"
cd "$work/elsewhere"
printf 'newmtl green\nKd 0 1 0\n' >"../my models/card.mtl"
printf 'mtllib card.mtl\nusemtl green\nv -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\nf 1 2 3 4\n' >"../my models/card.obj"

for way in from-git from-crate; do
    burnish=$work/$way/bin/burnish
    "$burnish" render --size 160x90 --probe 80,56 -o "$way-showcase.png" | grep '^name  *velvet$' >/dev/null ||
        fail "$way: the showcase has no velvet in its middle"
    "$burnish" render "../my models/card.obj" --size 160x90 --probe 80,45 -o "$way-card.png" |
        grep '^base_color  *\[0.0000, 1.0000, 0.0000\]$' >/dev/null || fail "$way: the model is not green"
    "$burnish" lobe gold -o "$way-lobe.png"
done
for picture in showcase card lobe; do
    cmp "from-git-$picture.png" "from-crate-$picture.png" || fail "the two binaries draw different pictures"
done
echo "Both installs render the showcase and a model with their sources gone."
