#!/usr/bin/env python3
"""Times burnish and F3D from process start to a PNG, on large GLB, PLY and STL files that it writes first."""

import argparse
import io
import json
import struct
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from random import Random

import compare
import measure
import prepare
import tuning
from measure import Command, Run

prepare.python_packages(["numpy", "PIL", "f3d"])

import numpy as np  # noqa: E402
from PIL import Image  # noqa: E402

import meshes  # noqa: E402


def scan(seed: int, triangles: int) -> meshes.Mesh:
    """A rippled knot, as rough from vertex to vertex as a scanner leaves a surface."""
    around = round((triangles / 16) ** 0.5)
    mesh = meshes.knot(Random(seed), 8 * around, around, ripples=40)
    noise = np.random.default_rng(seed).normal(0, 0.03 / around, (len(mesh.positions), 1))
    mesh.positions += noise * mesh.normals
    return mesh


def ply_header(vertices: int, more: str) -> bytes:
    position = "".join(f"property float {axis}\n" for axis in "xyz")
    return f"ply\nformat binary_little_endian 1.0\nelement vertex {vertices}\n{position}{more}end_header\n".encode()


def mesh_ply(seed: int) -> bytes:
    mesh = scan(seed, 5_000_000)
    faces = np.empty(len(mesh.faces), [("count", "u1"), ("corners", "<i4", 3)])
    faces["count"], faces["corners"] = 3, mesh.faces
    header = ply_header(len(mesh.positions), f"element face {len(faces)}\nproperty list uchar int vertex_indices\n")
    return header + mesh.positions.astype("<f4").tobytes() + faces.tobytes()


def stl(seed: int) -> bytes:
    mesh = scan(seed, 2_000_000)
    facets = np.zeros(len(mesh.faces), [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = mesh.positions[mesh.faces]
    return bytes(80) + struct.pack("<I", len(facets)) + facets.tobytes()


def cloud_ply(seed: int) -> bytes:
    """With colours and no normals, in no order."""
    positions = np.random.default_rng(seed).permutation(scan(seed, 20_000_000).positions)
    points = np.empty(len(positions), [("position", "<f4", 3), ("color", "u1", 3)])
    points["position"], points["color"] = positions, 160 + 80 * np.sin(9 * positions)
    colors = "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
    return ply_header(len(points), colors) + points.tobytes()


def image(seed: int, mean: tuple[int, int, int], spread: float, form: str) -> bytes:
    """2048 texels square, with detail at two scales."""
    random = np.random.default_rng(seed)
    coarse = Image.fromarray(random.normal(mean, spread, (64, 64, 3)).clip(0, 255).astype("u1"))
    texels = np.asarray(coarse.resize((2048, 2048), Image.Resampling.BICUBIC)) + random.normal(0, 2, (2048, 2048, 3))
    file = io.BytesIO()
    Image.fromarray(texels.clip(0, 255).astype("u1")).save(file, form)
    return file.getvalue()


def glb(seed: int) -> bytes:
    """100,000 triangles with no tangents, under maps of colour, of metal and roughness, and of normals."""
    mesh = meshes.knot(Random(seed), 625, 80)
    corners, indices = np.unique(np.stack([mesh.faces.ravel(), mesh.uv_faces.ravel()], 1), axis=0, return_inverse=True)
    positions = mesh.positions[corners[:, 0]].astype("<f4")
    arrays = [positions, mesh.normals[corners[:, 0]].astype("<f4"), mesh.uvs[corners[:, 1]].astype("<f4")]
    pieces = [array.tobytes() for array in [*arrays, indices.astype("<u4")]]
    pieces += [image(seed, (180, 120, 80), 30, "JPEG"), image(seed + 1, (255, 120, 60), 30, "JPEG")]
    pieces += [image(seed + 2, (128, 128, 250), 8, "PNG")]
    starts = np.cumsum([0] + [-(-len(piece) // 4) * 4 for piece in pieces]).tolist()
    attribute = {"componentType": 5126, "count": len(corners)}
    bounds = {"min": positions.min(0).tolist(), "max": positions.max(0).tolist()}
    maps = {"baseColorTexture": {"index": 0}, "metallicRoughnessTexture": {"index": 1}}
    primitive = {"attributes": {"POSITION": 0, "NORMAL": 1, "TEXCOORD_0": 2}, "indices": 3, "material": 0}
    document = {
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "materials": [{"pbrMetallicRoughness": maps, "normalTexture": {"index": 2}}],
        "textures": [{"source": source} for source in range(3)],
        "images": [{"bufferView": 4 + at, "mimeType": f"image/{it}"} for at, it in enumerate(["jpeg", "jpeg", "png"])],
        "accessors": [
            {"bufferView": 0, "type": "VEC3", **attribute, **bounds},
            {"bufferView": 1, "type": "VEC3", **attribute},
            {"bufferView": 2, "type": "VEC2", **attribute},
            {"bufferView": 3, "type": "SCALAR", "componentType": 5125, "count": indices.size},
        ],
        "bufferViews": [{"buffer": 0, "byteOffset": at, "byteLength": len(it)} for at, it in zip(starts, pieces)],
        "buffers": [{"byteLength": starts[-1]}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    binary = b"".join(piece + bytes(-len(piece) % 4) for piece in pieces)
    header = struct.pack("<4sIII4s", b"glTF", 2, 28 + len(text) + len(binary), len(text), b"JSON")
    return header + text + struct.pack("<I4s", len(binary), b"BIN") + binary


WRITERS = {"textured.glb": glb, "mesh.ply": mesh_ply, "mesh.stl": stl, "cloud.ply": cloud_ply}


def race(burnish: Path, model: Path, rounds: int) -> compare.Results:
    no_effects = [word for effect in compare.EFFECTS for word in ("--set", f"render.{effect}=false")]
    commands: dict[str, Command] = {
        "burnish": [burnish, "render", model, "--samples", "1", *no_effects, "-o", f"{model}.burnish.png"],
        "f3d": [*tuning.first_picture_command("f3d", model, Path()), "--out", f"{model}.f3d.png"],
    }
    runs = [{name: measure.run(command) for name, command in commands.items()} for _ in range(1 + rounds)]
    # The first round only warms the file and shader caches.
    return {name: [each[name] for each in runs[1:]] for name in commands}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--models", nargs="+", choices=list(WRITERS), default=list(WRITERS), help="default: all")
    parser.add_argument("--seed", type=int, default=1, help="default: %(default)s")
    parser.add_argument("--rounds", type=int, default=3, help="default: %(default)s")
    parser.add_argument("--burnish", type=Path, metavar="PATH", help="a burnish to use, in place of building one")
    parser.add_argument("--write-only", action="store_true", help="write the files, and time nothing")
    args = parser.parse_args()
    folder = prepare.WORK / f"formats-{args.seed}"
    folder.mkdir(parents=True, exist_ok=True)
    if args.write_only:
        for name in (name for name in args.models if not (folder / name).exists()):
            (folder / name).write_bytes(WRITERS[name](args.seed))
        return
    # A child's peak memory starts from its parent's, so another process writes them.
    subprocess.run([sys.executable, __file__, "--write-only", *sys.argv[1:]], check=True)
    prepare.system_packages("libegl1", "libopengl0", "libgl1-mesa-dri")
    burnish = args.burnish.resolve() if args.burnish else prepare.burnish()
    results = {name: race(burnish, folder / name, args.rounds) for name in args.models}
    figures: list[tuple[str, Callable[[Run], float], int]] = [
        ("Seconds from process start to a PNG:", lambda run: run.wall_s, 2),
        ("Peak memory meanwhile, in MB:", lambda run: run.peak_mb, 0),
    ]
    for title, figure, digits in figures:
        rows = [[f"`{name}`", *compare.cells(runs, ["f3d"], figure, digits)] for name, runs in results.items()]
        compare.print_table(title, ["model", "burnish", "f3d", "f3d / burnish"], rows)


if __name__ == "__main__":
    main()
