"""How each peer is run: the fastest settings found for it on lavapipe, for each scene."""

import sys
from pathlib import Path

from measure import Command

HERE = Path(__file__).resolve().parent
PEERS = ["bevy-forward", "bevy-prepass", "bevy-deferred", "filament", "f3d"]

# For each scene, its peers that draw all of it, fastest first.
RANKING = {
    "object": ["filament", "bevy-deferred", "bevy-forward", "bevy-prepass", "f3d"],
    "lights-64": ["filament", "bevy-deferred", "bevy-prepass", "bevy-forward"],
    "lights-1024": ["bevy-deferred", "bevy-prepass", "bevy-forward"],
    "lights-4096": ["bevy-deferred", "bevy-prepass", "bevy-forward"],
    "layers": ["filament", "bevy-prepass", "bevy-deferred", "bevy-forward"],
    "geometry": ["filament", "bevy-deferred", "bevy-prepass", "bevy-forward"],
    "full": ["bevy-deferred", "bevy-prepass", "bevy-forward"],
    "big-obj": ["filament", "bevy-deferred", "bevy-forward", "bevy-prepass", "f3d"],
}

# The models whose time to a first picture is taken, and a scene of each, since Bevy's harness opens only scenes.
SCENE_OF_MODEL = {"object": "object", "atrium": "lights-64", "big-obj": "big-obj"}


def has_few_lights(scene: Path) -> bool:
    return scene.stem in ("object", "big-obj", "geometry")


def bevy_command(bevy: Path, scene: Path, mode: str) -> Command:
    clusters = ["1x1x1"] if has_few_lights(scene) else ["32x18x48", "--cluster-depth", "5,36"]
    culling = "--occlusion" if scene.stem == "geometry" else "--direct"
    options = {"forward": ["--direct"], "prepass": [culling, "--prepass"], "deferred": [culling, "--mode", "deferred"]}
    return [bevy, scene, "--no-bindless", "--cpu-clusters", "--clusters", *clusters, *options[mode]]


def frames_command(peer: str, scene: Path, bevy: Path) -> Command:
    """Each takes --size, --frames and --out, and warms up for three frames."""
    if peer == "filament":
        harness, depth = HERE / "filament/filament_peer.py", "5,100" if has_few_lights(scene) else "6,36"
        return ["xvfb-run", "-a", sys.executable, harness, scene, "--cluster-depth", depth]
    if peer == "f3d":
        return [sys.executable, HERE / "f3d_peer.py", scene]
    return [*bevy_command(bevy, scene, peer.removeprefix("bevy-")), "--warmup", "3"]


def first_picture_command(peer: str, model: Path, bevy: Path) -> Command:
    """Each takes --size and --out."""
    if peer == "f3d":
        return [sys.executable, HERE / "f3d_peer.py", model]
    scene = model.with_name(f"{SCENE_OF_MODEL[model.stem]}.toml")
    return [*bevy_command(bevy, scene, "forward"), "--warmup", "1", "--frames", "0"]
