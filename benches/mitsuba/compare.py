#!/usr/bin/env python3
"""Compares burnish's three methods with Mitsuba 3's path tracer, and prints a Markdown table of mean FLIP
(Andersson et al. 2020) between pictures that are tone-mapped by x / (1 + x).
"""

import argparse
import hashlib
import json
import subprocess
from dataclasses import replace
from pathlib import Path

import flip_evaluator
import mitsuba as mi
import numpy as np
from PIL import Image, ImageDraw

import reference
import shapes
from scenes import SCENES, Scene
from shapes import Array

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT = 320, 180
PATH_SAMPLES = 256


def table(header: str, **keys: object) -> str:
    return "".join([f"{header}\n", *(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())])


def scene_file(scene: Scene) -> str:
    text = table("[camera]", position=scene.position, target=scene.target, fov=scene.fov)
    text += table("[environment]", path=f"{scene.environment}.exr")
    sun = {"direction": scene.sun_direction, "intensity": scene.sun_irradiance, "radius": scene.sun_radius}
    text += table("[[lights]]", type="directional", **sun)
    for index, model in enumerate(scene.models):
        place = {"translate": model.translate, "scale": model.scale, "rotate": (0, model.turn, 0)}
        text += table("[[models]]", path=f"{model.mesh}.obj", material=f"m{index}", **place)
        text += table(f"[materials.m{index}]", **model.material)
    return text


def render(binary: Path, scene: Scene, folder: Path, options: list[str]) -> Array:
    source, picture = folder / "scene.toml", folder / "burnish.exr"
    source.write_text(scene_file(scene))
    options = [f"--size={WIDTH}x{HEIGHT}", *options]
    result = subprocess.run([binary, "render", source, "-o", picture, *options], capture_output=True, text=True)
    if result.returncode != 0:
        raise SystemExit(result.stderr)
    return np.array(mi.Bitmap(str(picture)), float)[..., :3]


def cached_reference(scene: Scene, folder: Path) -> Array:
    sources = "".join(Path(__file__).with_name(name).read_text() for name in ("reference.py", "shapes.py"))
    key = hashlib.sha256(repr((scene, WIDTH, HEIGHT, mi.__version__, sources)).encode()).hexdigest()
    path = folder / f"{key[:16]}.npy"
    if not path.exists():
        np.save(path, reference.render(scene, folder, WIDTH, HEIGHT))
    return np.array(np.load(path), float)


def displayed(radiance: Array) -> Array:
    mapped = radiance / (1 + radiance)
    return np.where(mapped < 0.0031308, 12.92 * mapped, 1.055 * mapped ** (1 / 2.4) - 0.055)


def labelled(picture: Array, label: str) -> Image.Image:
    image = Image.fromarray(np.round(255 * picture).astype(np.uint8))
    ImageDraw.Draw(image).text((5, 3), label, fill="white", stroke_width=1, stroke_fill="black")
    return image


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--burnish", type=Path, default=ROOT / "target/release/burnish", help="the binary")
    parser.add_argument("--folder", type=Path, default=ROOT / "target/mitsuba", help="for inputs and cached pictures")
    parser.add_argument("--picture", type=Path, help="where to write burnish, Mitsuba and the error side by side")
    parser.add_argument("--scene", action="append", choices=SCENES, help="only this scene; may be repeated")
    parser.add_argument("--effort", type=int, default=1, help="multiplies both path tracers' samples")
    options = parser.parse_args()
    columns = {
        "hybrid": [],
        "raster": ["--set=render.method=raster"],
        "path": ["--set=render.method=path", f"--samples={options.effort * PATH_SAMPLES}"],
    }

    mi.set_variant("scalar_rgb")
    folder, names = options.folder, options.scene or list(SCENES)
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in shapes.meshes().items():
        (folder / f"{name}.obj").write_text(text)
    for name in {scene.environment for scene in SCENES.values()}:
        mi.Bitmap(shapes.environment(name).astype(np.float32)).write(str(folder / f"{name}.exr"))

    print(f"| scene | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")
    sheet = Image.new("RGB", (3 * WIDTH, len(names) * HEIGHT))
    for row, name in enumerate(names):
        scene = replace(SCENES[name], samples=options.effort * SCENES[name].samples)
        traced = displayed(cached_reference(scene, folder))
        ours = [displayed(render(options.burnish, scene, folder, flags)) for flags in columns.values()]
        errors = [flip_evaluator.evaluate(traced.astype(np.float32), each.astype(np.float32), "LDR") for each in ours]
        print(f"| {name} | {' | '.join(f'{mean:.3f}' for _, mean, _ in errors)} |", flush=True)
        panels = {f"burnish: {name}": ours[0], "Mitsuba": traced, f"FLIP: {errors[0][1]:.3f}": errors[0][0]}
        for column, (label, picture) in enumerate(panels.items()):
            sheet.paste(labelled(picture, label), (column * WIDTH, row * HEIGHT))
    if options.picture:
        sheet.save(options.picture, quality=90)


if __name__ == "__main__":
    main()
