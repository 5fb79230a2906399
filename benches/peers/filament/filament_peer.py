#!/usr/bin/env python3
"""Times Google Filament on a benchmark scene and prints JSON.

It is Debian's Filament 1.9 on OpenGL, through peer.cpp, with the leanest material for each surface.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from PIL import Image

Array = NDArray[Any]
Table = dict[str, Any]
Mesh = tuple[Array, Array, Array, Array]  # positions, normals, uvs, triangles
Instance = tuple[int, str, Array]  # a mesh's index, a material's name, a matrix

MAX_LIGHTS = 256

MATERIAL = """material {
    shadingModel : lit,
    parameters : [{ type : float3, name : color }, { type : float4, name : finish }, { type : float3, name : grain }]
}
fragment {
    void material(inout MaterialInputs material) {
        prepareMaterial(material);
        material.baseColor.rgb = materialParams.color;
        material.metallic = materialParams.finish.x;
        material.roughness = materialParams.finish.y;
        %s
    }
}
"""
COAT = "material.clearCoat = materialParams.finish.z; material.clearCoatRoughness = materialParams.finish.w;"
GRAIN = "material.anisotropy = materialParams.grain.z; material.anisotropyDirection = vec3(materialParams.grain.xy, 0);"


def read_obj(path: Path) -> Iterator[tuple[str, Mesh]]:
    """The material and mesh of each object of a file that scenes.py wrote."""
    for block in path.read_text().split("\no ")[1:]:
        rows: dict[str, list[str]] = {}
        for line in block.splitlines()[1:]:
            key, _, rest = line.partition(" ")
            rows.setdefault(key, []).append(rest)
        v, vt, vn, f = (np.fromstring(" ".join(rows[k]).replace("/", " "), sep=" ") for k in ("v", "vt", "vn", "f"))
        corners = f.astype(np.int64).reshape(-1, 3)
        corners -= corners.min(0)
        # Texture coordinates are never shared between positions, so their indices serve for all three.
        position_of = np.zeros(len(vt) // 2, int)
        position_of[corners[:, 1]] = corners[:, 0]
        positions, normals = (a.reshape(-1, 3)[position_of] for a in (v, vn))
        yield rows["usemtl"][0], (positions, normals, vt.reshape(-1, 2), corners[:, 1].reshape(-1, 3))


def transform(model: Table) -> Array:
    matrix = np.diag([*np.broadcast_to(model.get("scale", 1.0), 3), 1])
    for axis, angle in enumerate(np.radians(model.get("rotate", [0, 0, 0]))):
        a, b, turn = (axis + 1) % 3, (axis + 2) % 3, np.eye(4)
        turn[[a, a, b, b], [a, b, a, b]] = np.cos(angle), -np.sin(angle), np.sin(angle), np.cos(angle)
        matrix = turn @ matrix
    matrix[:3, 3] = model.get("translate", 0)
    return matrix


def read_models(path: Path, scene: Table) -> tuple[list[Mesh], list[Instance]]:
    meshes: list[Mesh] = []
    instances: list[Instance] = []
    files: dict[str, list[tuple[int, str]]] = {}
    for model in scene["models"]:
        if model["path"] not in files:
            files[model["path"]] = []
            for material, mesh in read_obj(path.with_name(model["path"])):
                files[model["path"]].append((len(meshes), material))
                meshes.append(mesh)
        instances += [(i, model.get("material", own), transform(model)) for i, own in files[model["path"]]]
    return meshes, instances


def time_frames(
    scene: Table,
    meshes: list[Mesh],
    instances: list[Instance],
    size: tuple[int, int],
    frames: int,
    cluster_depth: list[float],
) -> tuple[list[float], Image.Image]:
    camera, render = scene["camera"], scene["render"]
    ambient = sum(
        (np.multiply(l["color"], l["intensity"]) for l in scene["lights"] if l["type"] == "ambient"), np.zeros(3)
    )
    header = [*camera["position"], *camera["target"], camera["fov"]]
    header += [render["shadows"], render["ambient_occlusion"], render["anti_aliasing"], *ambient, *cluster_depth]
    surfaces = [
        [bool(m.get("coat")) + 2 * bool(m.get("anisotropy")), *m["base_color"], m["metallic"], m["roughness"]]
        + [m.get("coat", 0), m.get("coat_roughness", 0.1), m.get("anisotropy", 0)]
        + [np.radians(m.get("anisotropy_angle", 0))]
        for m in scene["materials"].values()
    ]
    lights = [
        [["directional", "point", "spot"].index(l["type"]), l["shadows"] and render["shadows"], *l["color"]]
        + [l["intensity"], *l.get("position", [0, 0, 0]), *l.get("direction", [0, -1, 0]), l.get("range", 1)]
        + [*np.radians([l.get("inner_angle", 0), l.get("outer_angle", 0)])]
        for l in scene["lights"]
        if l["type"] != "ambient"
    ]
    names = list(scene["materials"])

    def listed(rows: Array | list[list[Any]], dtype: DTypeLike = np.float32) -> bytes:
        return np.uint32(len(rows)).tobytes() + np.asarray(rows, dtype).tobytes()

    data = [np.array(header, np.float32).tobytes(), listed(surfaces), listed(lights), np.uint32(len(meshes)).tobytes()]
    for *attributes, triangles in meshes:
        data += [*map(listed, attributes), listed(triangles, np.uint32)]
    data.append(listed([[mesh, names.index(name), *matrix.T.ravel()] for mesh, name, matrix in instances]))

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        (folder / "scene.bin").write_bytes(b"".join(data))
        for i, layers in enumerate(["", COAT, GRAIN, COAT + GRAIN]):
            (folder / f"{i}.mat").write_text(MATERIAL % layers)
            options = "--api opengl --platform desktop --variant-filter skinning,fog,vsm".split()
            subprocess.run(["matc", *options, "-o", f"{i}.filamat", f"{i}.mat"], cwd=folder, check=True)
        source = Path(__file__).resolve().with_name("peer.cpp")
        options = ["-std=c++17", "-O1", "-w", "-I/usr/include/filament-1.9"]
        options += ["-lfilament", "-lfilament_backend", "-lfilament_geometry", "-lfilament_utils"]
        subprocess.run(["c++", source, "-o", "peer", *options], cwd=folder, check=True)
        # With this extension Filament 1.9 tone-maps in a subpass, which on Mesa draws nothing.
        env = os.environ | dict(MESA_EXTENSION_OVERRIDE="-GL_EXT_shader_framebuffer_fetch")
        subprocess.run([folder / "peer", folder, *map(str, (*size, frames))], env=env, stdout=sys.stderr, check=True)
        picture = Image.frombytes("RGBA", size, (folder / "frame.rgba").read_bytes()).convert("RGB")
        return list(map(float, (folder / "times.txt").read_text().split())), picture


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("scene", type=Path)
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--frames", type=int, default=30)
    parser.add_argument("--cluster-depth", default="5,100", help="ends of the first and last light slice")
    parser.add_argument("--out")
    args = parser.parse_args()

    scene = tomllib.loads(args.scene.read_text())
    width, height = map(int, args.size.split("x"))
    size = (width, height)
    if len(scene["lights"]) > MAX_LIGHTS:
        raise SystemExit(f"Filament draws at most {MAX_LIGHTS} lights and would drop the rest")
    cluster_depth = list(map(float, args.cluster_depth.split(",")))
    ms, picture = time_frames(scene, *read_models(args.scene, scene), size, args.frames, cluster_depth)
    if args.out:
        picture.save(args.out)
    frame_ms = dict(zip(("median", "p95", "min", "max"), np.percentile(ms, [50, 95, 0, 100]).round(3)))
    print(json.dumps(dict(size=size, frames=len(ms), frame_ms=frame_ms)))


if __name__ == "__main__":
    main()
