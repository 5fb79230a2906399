"""Meshes as OBJ text, and environments as equirectangular arrays. Each shape stands on y = 0."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]
Surface = Callable[[Array, Array], Array]


def obj(*patches: Surface, steps: int) -> str:
    """Each patch takes u and v from 0 to 1, and faces along du x dv."""
    u, v = np.meshgrid(*2 * [np.linspace(0, 1, steps + 1)])
    lines = []
    for index, patch in enumerate(patches):
        inner = np.clip(v, 1e-4, 1 - 1e-4)  # A pole has no derivative along u.
        normals = np.cross(patch(u + 1e-5, inner) - patch(u - 1e-5, inner), patch(u, v + 1e-5) - patch(u, v - 1e-5))
        normals /= np.linalg.norm(normals, axis=-1, keepdims=True)
        for key, values in ("v", patch(u, v)), ("vn", normals):
            lines += [f"{key} {x:.6f} {y:.6f} {z:.6f}" for x, y, z in values.reshape(-1, 3)]
        for row, column in np.ndindex(steps, steps):
            a = (index * (steps + 1) + row) * (steps + 1) + column + 1
            for face in (a, a + 1, a + steps + 2), (a, a + steps + 2, a + steps + 1):
                lines.append("f " + " ".join(f"{corner}//{corner}" for corner in face))
    return "\n".join(lines) + "\n"


def lathe(radius: Callable[[Array], Array], height: Callable[[Array], Array]) -> Surface:
    return lambda u, v: np.stack([radius(v) * np.sin(2 * np.pi * u), height(v), radius(v) * np.cos(2 * np.pi * u)], -1)


def quad(corner: Array, along: Array, across: Array) -> Surface:
    return lambda u, v: corner + u[..., None] * along + v[..., None] * across


def meshes() -> dict[str, str]:
    x, y, z = np.eye(3)
    low = -x - z
    sides = [
        side
        for a, b, c in [(x, y, z), (y, z, x), (z, x, y)]
        for side in (quad(low, 2 * b, 2 * a), quad(low + 2 * c, 2 * a, 2 * b))
    ]
    outside = lathe(lambda v: np.sin(np.pi / 2 * v), lambda v: 1 - np.cos(np.pi / 2 * v))
    rim = lathe(lambda v: 0.95 + 0.05 * np.cos(np.pi * v), lambda v: 1 + 0.05 * np.sin(np.pi * v))
    inside = lathe(lambda v: 0.9 * np.cos(np.pi / 2 * v), lambda v: 1 - 0.9 * np.sin(np.pi / 2 * v))
    ring = lathe(lambda v: 1 + 0.35 * np.sin(2 * np.pi * v), lambda v: 0.35 - 0.35 * np.cos(2 * np.pi * v))
    return {
        "floor": obj(quad(low, 2 * z, 2 * x), steps=1),
        "box": obj(*sides, steps=1),
        "ball": obj(lathe(lambda v: np.sin(np.pi * v), lambda v: 1 - np.cos(np.pi * v)), steps=64),
        "ring": obj(ring, steps=64),
        "bowl": obj(outside, rim, inside, steps=48),
    }


def environment(name: str) -> Array:
    polar, azimuth = np.meshgrid((np.arange(128) + 0.5) / 128, (np.arange(256) + 0.5) / 128 - 1, indexing="ij")
    up = np.cos(np.pi * polar)[..., None]
    if name == "sky":
        sky = np.array([0.75, 0.8, 0.85]) + np.sqrt(np.abs(up)) * np.array([-0.5, -0.4, -0.1])
        return np.where(up > 0, sky, np.array([0.2, 0.17, 0.13]))
    room: Array = (0.2 + 0.1 * up) * np.ones(3)
    for middle, radiance in (-0.6, [5.0, 4.6, 4.0]), (0.45, [1.6, 2.0, 2.6]):
        room[(np.abs(azimuth - middle) < 0.12) & (np.abs(polar - 0.3) < 0.1)] = radiance
    return room
