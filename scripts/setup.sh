#!/usr/bin/env bash
# usage: scripts/setup.sh [PACKAGE...]
# Installs what burnish needs to build and run on Debian or Ubuntu, and any further packages named.
# Does nothing where all is in place, and nothing on a system without apt: the README lists those packages.
set -euo pipefail
command -v apt-get >/dev/null || exit 0

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

missing=()
for package in g++ pkg-config libshaderc-dev libvulkan1 mesa-vulkan-drivers \
    libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1 "$@"; do
    [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
done
if [ ${#missing[@]} -gt 0 ]; then
    echo "Installing ${missing[*]}" >&2
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
fi

# Debian 12's shaderc libraries leave glslang out, so nothing can link to them. That glslang is the last to
# have libOGLCompiler.a.
system=/usr/lib/$(g++ -print-multiarch)
merged=/usr/local/lib/shaderc-combined
description=/usr/local/lib/pkgconfig/shaderc.pc
if [ -f "$system/libOGLCompiler.a" ] && ! { [ -f $merged/libshaderc_combined.a ] && [ -f $description ]; }; then
    echo "This system's shaderc lacks glslang: merging the two into $merged, named in $description" >&2
    as_root mkdir -p $merged "$(dirname $description)"
    {
        echo "create $merged/libshaderc_combined.a"
        for library in shaderc_combined glslang MachineIndependent GenericCodeGen OSDependent OGLCompiler SPIRV \
            SPIRV-Tools-opt SPIRV-Tools; do
            [ ! -f "$system/lib$library.a" ] || echo "addlib $system/lib$library.a"
        done
        printf 'save\nend\n'
    } | as_root ar -M
    printf 'Name: shaderc\nDescription: shaderc with glslang\nVersion: %s\nLibs: -L%s -lshaderc_combined\n' \
        "$(pkg-config --modversion shaderc)" $merged | as_root tee $description >/dev/null
fi
