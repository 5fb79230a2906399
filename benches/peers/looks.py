"""Random materials and lights."""

import colorsys
from collections.abc import Iterable
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from files import Table
from meshes import Vector, unit
from probe import Probe

T = TypeVar("T")


def pick(rng: Random, items: list[T]) -> T:
    return items[int(rng.random() * len(items))]


def shuffled(rng: Random, items: Iterable[T]) -> list[T]:
    return sorted(items, key=lambda _: rng.random())


def hue(rng: Random, saturation: float, value: float) -> Vector:
    return colorsys.hsv_to_rgb(rng.random(), saturation, value)


def material(
    rng: Random, saturation: float, roughness: float, metallic: int = 0, coat: bool = False, anisotropy: bool = False
) -> Table:
    keys: Table = dict(base_color=hue(rng, saturation, rng.uniform(0.55, 0.85)), metallic=metallic)
    keys["roughness"] = roughness + rng.uniform(-0.08, 0.08)
    return layered(rng, keys, coat, anisotropy)


def layered(rng: Random, keys: Table, coat: bool, anisotropy: bool) -> Table:
    keys = dict(keys)
    if coat:
        keys.update(coat=1, coat_roughness=rng.uniform(0.1, 0.2))
    if anisotropy:
        keys.update(anisotropy=rng.uniform(0.5, 0.8), anisotropy_angle=pick(rng, [0, 45, 90]))
    return keys


def sun(direction: Vector, intensity: float, shadows: bool = False) -> Table:
    return dict(type="directional", color=(1, 0.95, 0.85), intensity=intensity, direction=direction, shadows=shadows)


def point(position: ArrayLike, color: Vector, intensity: float, reach: float) -> Table:
    return dict(type="point", color=color, intensity=intensity, position=position, range=reach, shadows=False)


def spot(
    position: ArrayLike,
    direction: Vector,
    color: Vector,
    intensity: float,
    reach: float,
    angle: float,
    shadows: bool = False,
) -> Table:
    cone = dict(type="spot", direction=unit(np.array(direction, float)), inner_angle=0.7 * angle, outer_angle=angle)
    return point(position, color, intensity, reach) | cone | dict(shadows=shadows)


def scatter_lights(
    rng: Random, probe: Probe, count: int, per_pixel: int, spots: bool = True, irradiance: float = 3.5
) -> list[Table]:
    """Lights spread evenly through the atrium, every fourth a spot, `per_pixel` reaching the average pixel."""
    start = np.array([rng.random() for _ in range(3)])
    step = 1.2207440846057595 ** -np.arange(1.0, 4.0)  # a low-discrepancy sequence
    lights = []
    for i in range(count):
        position = (start + i * step) % 1 * [23, 14, 35] + [-11.5, 0.5, -17.5]
        color, size = hue(rng, 0.55, 1), rng.uniform(0.8, 1.2)
        if spots and i % 4 == 0:
            direction = (rng.uniform(-1, 1), -1, rng.uniform(-1, 1))
            lights.append(spot(position, direction, color, 3 * size**2, 1.5 * size, rng.uniform(25, 50)))
        else:
            lights.append(point(position, color, size**2, size))

    distance, cone, reach = probe.falloff(lights)
    scale = np.sort((distance / reach)[cone > 0])[per_pixel * len(probe.points)]
    window = np.clip(1 - (distance / (reach * scale)) ** 4, 0, 1) ** 2
    received = np.array([light["intensity"] for light in lights]) @ (cone * window / distance**2)
    gain = 2 * irradiance / np.median(received)  # the mean cosine is about a half
    for light in lights:
        light.update(range=light["range"] * scale, intensity=light["intensity"] * gain)
    return shuffled(rng, lights)
