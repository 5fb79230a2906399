#!/usr/bin/env python3
"""Compares burnish's three methods with Blender's Cycles on the scenes of scenes.py, and prints a Markdown table.

The error is mean FLIP (Andersson et al. 2020) between pictures that are tone-mapped by x / (1 + x). Times are of
whole processes.
"""

import argparse
import math
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import flip_evaluator
import numpy as np
import numpy.typing as npt
import OpenEXR
from PIL import Image, ImageDraw

import scenes

Array = npt.NDArray[np.float32]

HERE = Path(__file__).resolve().parent
WIDTH, HEIGHT = 640, 360
REFERENCE_SAMPLES = 256
# Cycles tries these in turn, until it is as near the reference as burnish.
RIVAL_SAMPLES = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64]
# The mean over a whole picture settles long before its pixels do.
PATH_SAMPLES = 16


@dataclass
class Run:
    radiance: Array
    seconds: float


@dataclass
class Rival:
    samples: int
    error: float
    seconds: float


def read(path: Path) -> Array:
    channels = OpenEXR.File(str(path)).channels()
    return np.array(channels["RGBA" if "RGBA" in channels else "RGB"].pixels[..., :3], np.float32)


def run(command: list[str | Path], picture: Path) -> Run:
    start = time.perf_counter()
    result = subprocess.run(command, capture_output=True, text=True)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return Run(read(picture), seconds)


def burnish(binary: Path, scene: Path, *options: str) -> Run:
    picture = scene.with_name("burnish.exr")
    return run([binary, "render", scene, f"--size={WIDTH}x{HEIGHT}", "-o", picture, *options], picture)


def orbit(example: Path, scene: Path) -> Run:
    """The viewer's last frame of an orbit that ends at the scene's camera, and its median frame's time."""
    picture = scene.with_name("orbit.exr")
    milliseconds = subprocess.run([example, scene, picture], stdout=subprocess.PIPE, text=True, check=True).stdout
    return Run(read(picture), float(milliseconds) / 1000)


def cycles(python: Path, scene: Path, picture: Path, *options: str) -> Run:
    return run([python, HERE / "peer.py", scene, picture, f"--size={WIDTH}x{HEIGHT}", *options], picture)


def reference(python: Path, scene: Path) -> Array:
    picture = scene.with_name(f"{scene.stem}-truth.exr")
    if not picture.exists():
        cycles(python, scene, picture, f"--samples={REFERENCE_SAMPLES}", "--seed=99")
    return read(picture)


def displayed(radiance: Array) -> Array:
    mapped = np.maximum(radiance, 0) / (1 + np.maximum(radiance, 0))
    return np.array(np.where(mapped < 0.0031308, 12.92 * mapped, 1.055 * mapped ** (1 / 2.4) - 0.055), np.float32)


def error(radiance: Array, truth: Array) -> float:
    return float(flip_evaluator.evaluate(displayed(truth), displayed(radiance), "LDR")[1])


def quickest_rival(python: Path, scene: Path, truth: Array, most_error: float) -> Rival:
    for samples in RIVAL_SAMPLES:
        found = cycles(python, scene, scene.with_name("rival.exr"), f"--samples={samples}", "--denoise=balanced")
        rival = Rival(samples, error(found.radiance, truth), found.seconds)
        if rival.error <= most_error:
            break
    return rival


def labelled(radiance: Array, label: str) -> Image.Image:
    image = Image.fromarray(np.round(255 * displayed(radiance)).astype(np.uint8))
    ImageDraw.Draw(image).text((8, 5), label, fill="white", font_size=20, stroke_width=2, stroke_fill="black")
    return image


def main() -> None:
    target = HERE.parents[1] / "target"
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--python", type=Path, required=True, help="one that has Blender's `bpy` package")
    parser.add_argument("--burnish", type=Path, default=target / "release/burnish", help="the binary")
    parser.add_argument("--orbit", type=Path, default=target / "release/examples/orbit", help="that example's binary")
    parser.add_argument("--folder", type=Path, default=target / "cycles", help="for scenes and cached references")
    parser.add_argument("--seed", type=int, default=1, help="of the scenes")
    parser.add_argument("--picture", type=Path, help="where to write raster, hybrid and Cycles side by side")
    options = parser.parse_args()
    folder = options.folder / f"seed-{options.seed}"
    scenes.write(folder, options.seed, scenes.SCENES)

    print("| scene | raster | in orbit | hybrid | its time | Cycles to that error | ratio | path's mean radiance |")
    print("| --- | ---: | ---: | ---: | ---: | --- | ---: | ---: |")
    sheet = Image.new("RGB", (3 * WIDTH, len(scenes.SCENES) * HEIGHT))
    errors = []
    ratios = []
    for row, build in enumerate(scenes.SCENES):
        scene = folder / f"{build.__name__}.toml"
        truth = reference(options.python, scene)
        raster = burnish(options.burnish, scene, "--set=render.method=raster")
        moving = orbit(options.orbit, scene)
        path = burnish(options.burnish, scene, "--set=render.method=path", f"--samples={PATH_SAMPLES}")
        # The first run fills the driver's shader cache.
        burnish(options.burnish, scene)
        hybrid = burnish(options.burnish, scene)
        errors.append(error(hybrid.radiance, truth))
        rival = quickest_rival(options.python, scene, truth, errors[-1])
        ratios.append(hybrid.seconds / rival.seconds)
        print(
            f"| `{scene.stem}` | {error(raster.radiance, truth):.3f} "
            f"| {error(moving.radiance, truth):.3f} at {1000 * moving.seconds:.0f} ms "
            f"| {errors[-1]:.3f} | {hybrid.seconds:.1f} s "
            f"| {rival.seconds:.1f} s: {rival.samples} samples, {rival.error:.3f} | {ratios[-1]:.2f} "
            f"| {path.radiance.mean() / truth.mean() - 1:+.1%} |",
            flush=True,
        )
        panels = {"raster": raster.radiance, "hybrid": hybrid.radiance, "Cycles' reference": truth}
        for column, (label, radiance) in enumerate(panels.items()):
            sheet.paste(labelled(radiance, f"{scene.stem}: {label}"), (column * WIDTH, row * HEIGHT))
    print(f"| mean | | | {statistics.mean(errors):.3f} | | | {statistics.geometric_mean(ratios):.2f} | |")
    if options.picture:
        sheet.resize((math.floor(0.7 * sheet.width), math.floor(0.7 * sheet.height))).save(options.picture, quality=88)


if __name__ == "__main__":
    main()
