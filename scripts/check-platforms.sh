#!/usr/bin/env bash
# usage: scripts/check-platforms.sh [swiftshader|amd|metal|wayland|windows]...
# Tries other drivers and systems on a Debian machine that has none of them. With no argument it tries them all.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tools=$target/ci
work=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$work"' EXIT
cargo build --locked
burnish=$target/debug/burnish
scripts/setup.sh jq imagemagick vulkan-validationlayers

# A metal ball mirrors every edge of the environment's cube, and has little outline for rasterisers to differ on.
picture=(render assets/forms/sphere.obj --material pewter --size 320x180 --samples 1 --set camera.fov=22.5
    --set render.method=raster)

# Fails unless the picture is the default driver's. Dark lines along those edges change over 1,000 pixels.
expect_usual_picture() {
    "$burnish" "${picture[@]}" -o "$work/usual.png"
    local changed
    changed=$(compare -metric AE -fuzz 3% "$1" "$work/usual.png" null: 2>&1 || true)
    echo "$changed of its 57600 pixels differ from the default driver's"
    [ "$changed" -lt 100 ]
}

# Chromium's software driver, which shares no code with Mesa.
swiftshader() {
    local driver=$tools/chromium/usr/lib/chromium/vk_swiftshader_icd.json
    if [ ! -f "$driver" ]; then
        mkdir -p "$tools/chromium"
        (cd "$work" && apt-get download -qq chromium-common && dpkg -x chromium-common*.deb "$tools/chromium")
    fi
    VK_ICD_FILENAMES=$driver "$burnish" "${picture[@]}" --validate -o "$work/swiftshader.png"
    expect_usual_picture "$work/swiftshader.png"
    for scene in showcase translucent; do
        VK_ICD_FILENAMES=$driver "$burnish" render $scene --size 160x90 --samples 2 --set render.method=raster \
            --validate -o "$work/$scene.png"
    done
}

# AMD's compiler takes every pipeline of the raster method, and spills no register.
amd() {
    # Enough lamps to be culled, and nothing else.
    {
        printf 'models = [{ path = "%s" }]\nrender.reflections = false\n' "$PWD/assets/forms/knot.obj"
        printf '[[lights]]\ntype = "point"\nposition = [%s, 3, 3]\nshadows = false\n' 1 2 3 4 5 6 7 8
    } >"$work/lamps.toml"
    for family in vega10 navi21; do
        for scene in showcase translucent "$work/lamps.toml"; do
            RADV_FORCE_FAMILY=$family "$burnish" pipelines "$scene" --size 64x36 --set render.method=raster --json |
                jq --exit-status 'length > 3 and all(
                    (if .program == "lighting" and .constants.possible_lobes == null then 64 else 128 end) as $most
                    | .statistics | .VGPRs > 0 and .VGPRs <= $most and ."Spilled VGPRs" == 0)' >/dev/null
        done
    done
}

# Every shader translates to Metal as MoltenVK would do it, within 16 samplers, and the G-buffer keeps its four outputs.
metal() {
    scripts/setup.sh spirv-cross
    local folder
    folder=$(cargo build --locked --message-format json |
        jq --raw-output 'select(.reason == "build-script-executed" and (.package_id | test("burnish"))) | .out_dir')
    for source in shaders/*.*; do
        local name=${source#shaders/}
        spirv-cross --msl --msl-version 20300 "$folder/$name.spv" >"$work/$name.metal"
        [ "$(grep -o '\[\[sampler(' "$work/$name.metal" | wc -l)" -le 16 ]
    done
    [ "$(grep -c '\[\[color(' "$work/gbuffer.frag.metal")" = 4 ]
}

wayland() {
    scripts/setup.sh weston
    XDG_RUNTIME_DIR=$work weston --backend=headless-backend.so --use-pixman --socket=wayland --log="$work/weston.log" &
    timeout 60 sh -c "until [ -S '$work/wayland' ]; do sleep 0.2; done"
    env -u DISPLAY XDG_RUNTIME_DIR="$work" WAYLAND_DISPLAY=wayland \
        timeout 300 "$burnish" showcase --size 480x270 --frames 20 --validate
}

# Wine passes Vulkan on to this machine's driver, through an X server.
windows() {
    scripts/setup.sh g++-mingw-w64-x86-64 wine wine64 xvfb xauth
    rustup target add x86_64-pc-windows-gnu
    # With no optimisation it builds in a third of the time.
    cargo build --locked --target x86_64-pc-windows-gnu --target-dir "$tools/windows" \
        --config profile.dev.opt-level=0 --config 'profile.dev.package."*".opt-level=0'
    # Rust's standard library gets random numbers from a library that Wine 8.0 lacks. An older call will do.
    printf 'EXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$work/random.def"
    x86_64-w64-mingw32-gcc -shared "$work/random.def" -o "$work/bcryptprimitives.dll"
    local runtime
    runtime=$(dirname "$(x86_64-w64-mingw32-g++ -print-file-name=libstdc++-6.dll)")
    WINEPREFIX=$tools/wine WINEDEBUG=fixme-all WINEPATH="$runtime;$work" xvfb-run --auto-servernum \
        wine "$tools/windows/x86_64-pc-windows-gnu/debug/burnish.exe" "${picture[@]}" -o "$work/windows.png"
    expect_usual_picture "$work/windows.png"
}

[ $# -gt 0 ] || set -- swiftshader amd metal wayland windows
for platform in "$@"; do
    echo "Checking $platform" >&2
    case $platform in
    swiftshader) swiftshader ;;
    amd) amd ;;
    metal) metal ;;
    wayland) wayland ;;
    windows) windows ;;
    *) sed -n '2s/^# //p' "$0" >&2 && exit 2 ;;
    esac
done
