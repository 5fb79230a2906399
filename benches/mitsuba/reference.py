"""A scene as Mitsuba's path tracer sees it."""

from pathlib import Path
from typing import Any

import mitsuba as mi
import numpy as np

from scenes import Material, Model, Scene
from shapes import Array

SUN_DISTANCE = 1000.0
SAMPLES_AT_ONCE = 64


def rgb(value: Any) -> dict[str, Any]:
    return {"type": "rgb", "value": np.broadcast_to(np.asarray(value, float), 3).tolist()}


def surface(material: Material) -> dict[str, Any]:
    color, alpha = np.array(material["base_color"]), float(np.square(material["roughness"]))
    ggx: dict[str, Any] = {"distribution": "ggx", "alpha": alpha}
    if "transmission" in material:
        boundary = {"type": "roughdielectric", **ggx} if alpha > 0 else {"type": "dielectric"}
        return {"bsdf": boundary | {"int_ior": material["ior"], "ext_ior": 1.0}}
    if "metallic" in material:
        # Gulbrandsen's (2014) index for a white edge tint.
        n = (1 - color) / (1 + color)
        k = np.sqrt((color * (n + 1) ** 2 - (n - 1) ** 2) / (1 - color))
        return {"bsdf": {"type": "roughconductor", "eta": rgb(n), "k": rgb(k), **ggx}}
    if "subsurface" in material:
        # A random walk behind a diffusing boundary, with the coefficients that Chiang et al. (2016) fit to a
        # colour and a radius. The gloss is a fixed 4%.
        albedo = 1 - np.exp(color * (-5.09406 + color * (2.61188 - 4.31805 * color)))
        density = 1 / (np.array(material["subsurface_radius"]) * (1.9 - color + 3.5 * (color - 0.8) ** 2))
        diffuser = {"type": "principledthin", "base_color": rgb(1), "diff_trans": 2.0}
        gloss: dict[str, Any] = {"type": "twosided", "bsdf": {"type": "roughconductor", **ggx}}
        return {
            "bsdf": {"type": "blendbsdf", "weight": 0.04, "first": diffuser, "second": gloss},
            "interior": {
                "type": "homogeneous",
                "albedo": rgb(albedo),
                "sigma_t": rgb(density / density.max()),
                "scale": float(density.max()),
            },
        }
    if alpha > 0.25:
        # `roughplastic` drops the light that bounces between facets, which at this roughness is half of it. So this
        # is the plain sum of a dielectric's gloss, whose albedo is about 3%, and a Lambertian rest.
        share = 0.1
        gain = {"type": "uniform", "value": 1 / share}
        diffuse = {"type": "diffuse", "reflectance": rgb(color * 0.97 / (1 - share))}
        gloss = {"type": "roughconductor", "eta": 1.5, "k": 0.0, "specular_reflectance": gain, **ggx}
        return {"bsdf": {"type": "blendbsdf", "weight": share, "first": diffuse, "second": gloss}}
    return {"bsdf": {"type": "roughplastic", "diffuse_reflectance": rgb(color), "int_ior": 1.5, "ext_ior": 1.0, **ggx}}


def shape(model: Model, folder: Path) -> dict[str, Any]:
    place = mi.ScalarTransform4f().translate(model.translate).rotate([0, 1, 0], model.turn).scale(model.scale)
    return {"type": "obj", "filename": str(folder / f"{model.mesh}.obj"), "to_world": place, **surface(model.material)}


def sun(scene: Scene) -> dict[str, Any]:
    direction = np.array(scene.sun_direction) / np.linalg.norm(scene.sun_direction)
    if scene.sun_radius == 0:
        return {"type": "directional", "direction": direction.tolist(), "irradiance": rgb(scene.sun_irradiance)}
    sine = float(np.sin(np.radians(scene.sun_radius)))
    emitter = {"type": "area", "radiance": rgb(scene.sun_irradiance / (np.pi * sine**2))}
    center = (-SUN_DISTANCE * direction).tolist()
    return {"type": "sphere", "center": center, "radius": SUN_DISTANCE * sine, "emitter": emitter}


def render(scene: Scene, folder: Path, width: int, height: int) -> Array:
    has_media = any("subsurface" in model.material for model in scene.models)
    loaded = mi.load_dict(
        {
            "type": "scene",
            "integrator": {"type": "volpathmis", "max_depth": 256} if has_media else {"type": "path", "max_depth": 24},
            "sensor": {
                "type": "perspective",
                "fov": scene.fov,
                "fov_axis": "y",
                "to_world": mi.ScalarTransform4f().look_at(scene.position, scene.target, [0, 1, 0]),
                "film": {"type": "hdrfilm", "width": width, "height": height, "rfilter": {"type": "box"}},
                "sampler": {"type": "multijitter"},
            },
            # Mitsuba has +Z at the map's centre.
            "environment": {
                "type": "envmap",
                "filename": str(folder / f"{scene.environment}.exr"),
                "to_world": mi.ScalarTransform4f().rotate([0, 1, 0], 180),
            },
            "sun": sun(scene),
            **{f"model{index}": shape(model, folder) for index, model in enumerate(scene.models)},
        }
    )
    seeds = range(scene.samples // SAMPLES_AT_ONCE)
    mean: Array = np.mean([np.array(mi.render(loaded, spp=SAMPLES_AT_ONCE, seed=seed)) for seed in seeds], axis=0)
    return mean
