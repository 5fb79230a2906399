"""Writes OBJ, MTL and scene files."""

import json
from pathlib import Path
from typing import Any, TextIO

import numpy as np

from meshes import Array, Part, xyz

Table = dict[str, Any]  # of a scene file
Materials = dict[str, Table]


def write_obj(path: Path, parts: list[Part], materials: Materials) -> None:
    def rows(out: TextIO, pattern: str, array: Array) -> None:
        for start in range(0, len(array), 65536):
            chunk = array[start : start + 65536]
            out.write(pattern * len(chunk) % tuple(chunk.ravel().tolist()))

    with open(path, "w", newline="\n") as out:
        out.write(f"mtllib {path.stem}.mtl\n")
        first = first_uv = 1
        for name, material, mesh in parts:
            out.write(f"o {name}\n")
            rows(out, "v %.6f %.6f %.6f\n", mesh.positions)
            rows(out, "vt %.6f %.6f\n", mesh.uvs)
            rows(out, "vn %.4f %.4f %.4f\n", mesh.normals)
            out.write(f"usemtl {material}\n")
            corners = xyz(mesh.faces + first, mesh.uv_faces + first_uv, mesh.faces + first)
            rows(out, "f %d/%d/%d %d/%d/%d %d/%d/%d\n", corners)
            first, first_uv = first + len(mesh.positions), first_uv + len(mesh.uvs)

    keys = dict(roughness="Pr", metallic="Pm", coat="Pc", coat_roughness="Pcr", anisotropy="aniso")
    with open(path.with_suffix(".mtl"), "w", newline="\n") as out:
        for name in sorted({material for _, material, _ in parts}):
            out.write("newmtl {}\nKd {:.4f} {:.4f} {:.4f}\n".format(name, *materials[name]["base_color"]))
            out.writelines(f"{keys[k]} {v:.4f}\n" for k, v in materials[name].items() if k in keys)


def write_scene(
    path: Path, camera: Table, models: list[Table], materials: Materials, lights: list[Table], effects: bool = False
) -> None:
    """Every material is spelled out, so that no renderer's reading of MTL matters."""

    def value(v: Any) -> str:
        if isinstance(v, (str, bool)):
            return json.dumps(v)
        return "[" + ", ".join(map(value, v)) + "]" if np.ndim(v) else repr(round(float(v), 4) + 0.0)

    render = dict(tone_map="pbr-neutral", exposure=0, shadows=effects, ambient_occlusion=effects)
    render.update(reflections=False, anti_aliasing=effects)
    tables = [("[camera]", camera), ("[render]", render)]
    tables += [("[[models]]", model) for model in models]
    tables += [(f"[materials.{name}]", material) for name, material in materials.items()]
    tables += [("[[lights]]", light) for light in lights]
    text = ("".join([head + "\n"] + [f"{k} = {value(v)}\n" for k, v in keys.items()]) for head, keys in tables)
    path.write_bytes("\n".join(text).encode())
