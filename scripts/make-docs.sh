#!/usr/bin/env bash
# usage: scripts/make-docs.sh [BINARY]
# Remakes docs/images/, and the diagram and the table of costs in docs/frame.md. With no binary it builds one.
# The table holds timings, so let the machine be otherwise idle.
set -euo pipefail
binary=${1:+$(realpath "$1")}
cd "$(dirname "$0")/.."
command -v jq >/dev/null || scripts/setup.sh jq
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir "$work/images"

burnish() {
    if [ -n "$binary" ]; then "$binary" "$@"; else cargo run --quiet --release --locked -- "$@"; fi
}

# The built-in scenes leave room at the sides for a narrower picture.
close=(--set camera.fov=22.5)

# The tour is of the raster method, which also spares the sheets of many materials a compile for each.
raster=(--set render.method=raster)

# picture NAME SIZE ARGUMENT...
picture() {
    echo "$1" >&2
    burnish render "${@:3}" --size "$2" --samples 16 -o "$work/images/$1.jpg"
}

# channel NAME ARGUMENT...
channel() {
    picture "$1" 416x234 "${close[@]}" --channel "$@"
}

# Puts stdin between the two comments of that name in the tour.
generate() {
    cat >"$work/generated"
    sed -e "/<!-- generated: $1 -->/,/<!-- end -->/{/<!--/!d;}" -e "/<!-- generated: $1 -->/r $work/generated" \
        docs/frame.md >"$work/frame.md"
    cp "$work/frame.md" docs/frame.md
}

# Small coloured lamps on a sunflower's spiral, among the showcase's models.
awk 'BEGIN {
    for (i = 0; i < 160; i++) {
        radius = 2.4 * sqrt(i / 160); angle = 2.39996 * i
        printf "[[lights]]\ntype = \"point\"\nintensity = 0.07\nrange = 0.9\nshadows = false\n"
        printf "position = [%f, %f, %f]\n", radius * cos(angle), 0.2 + (i * 7 % 19) / 10, 0.4 + 0.7 * radius * sin(angle)
        printf "color = [%f, %f, %f]\n", 1 + cos(i), 1 + cos(i + 2.1), 1 + cos(i + 4.2)
    }
}' >"$work/lamps.toml"

burnish render examples/still-life.toml -o "$work/images/still-life.jpg"
picture showcase 1280x720 "${close[@]}"
picture translucent 832x468 translucent "${close[@]}"
for name in shadow_maps shadows normal base_color ambient_occlusion diffuse_light specular_light reflections \
    anti_aliasing bloom; do
    channel "$name"
done
channel light_count showcase "$work/lamps.toml"
picture lamps 416x234 "${close[@]}" "${raster[@]}" showcase "$work/lamps.toml"
channel subsurface_light translucent --set render.exposure=3
channel direct_light
channel indirect_light --set render.exposure=2
channel transparency translucent
picture channels 160x90 "${close[@]}" --channel all
picture exposure 272x153 "${close[@]}" --sweep render.exposure=-2,auto,2
picture tone_maps 208x156 assets/forms/knot.obj --material copper --set render.exposure=1.5 \
    --sweep render.tone_map=pbr-neutral,agx,aces,reinhard,none
picture sweep 150x130 assets/forms/knot.obj --material copper --sweep roughness=0:1:6 --sweep metallic=0,1
picture presets 150x120 "${raster[@]}" assets/forms/knot.obj --sweep "preset=$(burnish list presets | paste -sd, -)"
picture models 250x150 "${raster[@]}" assets/forms/sphere.obj --set render.ground=never \
    --material plastic --set materials.plastic.roughness=0.55 \
    --set materials.plastic.specular_color=0.15 --set render.background=0.03 \
    --set lights.0.type=directional --set 'lights.0.direction=[0.2,-0.8,-1]' --set lights.0.intensity=3 \
    --sweep "render.shading=$(burnish list shading | paste -sd, -)"
burnish lobe copper --size 1024x576 -o "$work/images/lobe.jpg"
burnish lobe default --set base_color=1 --set metallic=1 --set roughness=0.6 --incidence 60 \
    --shading pbr,phong,blinn-phong,cook-torrance,ward,karis --size 1024x576 -o "$work/images/energy.jpg"

diagram=$(burnish graph --format mermaid)
costs=$(burnish bench showcase --json | jq --raw-output '
    def ms: . * 1000 | round / 1000;
    ([.passes[].median_ms] | add) as $total
    | "The showcase at \(.size[0])x\(.size[1]) on \(.device), \(.driver): medians of \(.frames) frames.", "",
      "| pass | ms | share |", "| --- | ---: | ---: |",
      (.passes[] | "| `\(.name)` | \(.median_ms | ms) | \(100 * .median_ms / $total | round)% |"),
      "| the whole frame | \(.frame_ms.median | ms) | |"')

fence='```'
printf '%smermaid\n%s\n%s\n' "$fence" "$diagram" "$fence" | generate diagram
printf '%s\n\n' "$costs" | generate costs
mkdir -p docs/images
cp "$work"/images/* docs/images/
