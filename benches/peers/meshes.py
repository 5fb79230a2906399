"""Meshes. Every surface is closed or faces the viewer, so back-face culling does not change the picture."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from random import Random
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
Vector = tuple[float, float, float]
Field = Callable[[Array, Array], Array]  # over the unit square

TAU = 2 * np.pi


@dataclass
class Mesh:
    positions: Array
    normals: Array  # one for each position
    uvs: Array
    faces: Array  # indices of positions and normals
    uv_faces: Array

    def placed(self, translate: ArrayLike = (0, 0, 0), turn: float = 0.0, scale: float = 1.0) -> "Mesh":
        """Scaled, turned about +Y by `turn` degrees, then moved."""
        c, s = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        m = np.array([[c, 0, -s], [0, 1, 0], [s, 0, c]])
        return replace(self, positions=self.positions * scale @ m + translate, normals=self.normals @ m)


Part = tuple[str, str, Mesh]  # an object's name, its material's name and its mesh


def xyz(x: ArrayLike, y: ArrayLike, z: ArrayLike) -> Array:
    return np.stack(np.broadcast_arrays(x, y, z), -1)


def unit(a: Array) -> Array:
    return np.asarray(a / np.linalg.norm(a, axis=-1, keepdims=True))


def join(meshes: list[Mesh]) -> Mesh:
    first = np.cumsum([0] + [len(m.positions) for m in meshes])
    first_uv = np.cumsum([0] + [len(m.uvs) for m in meshes])
    return Mesh(
        np.concatenate([m.positions for m in meshes]),
        np.concatenate([m.normals for m in meshes]),
        np.concatenate([m.uvs for m in meshes]),
        np.concatenate([m.faces + i for m, i in zip(meshes, first)]),
        np.concatenate([m.uv_faces + i for m, i in zip(meshes, first_uv)]),
    )


def surface(f: Field, nu: int, nv: int, wrap_u: bool = False, wrap_v: bool = False) -> Mesh:
    """Tessellates f(u, v) over the unit square. Seams share positions but not uvs, as in exported files."""

    def grid(cols: int, rows: int) -> tuple[Array, Array, Array]:
        u, v = np.meshgrid(np.arange(cols) / nu, np.arange(rows) / nv, indexing="ij")
        i, j = (a.ravel() for a in np.meshgrid(np.arange(nu), np.arange(nv), indexing="ij"))
        a, b, c, d = ((i + di) % cols * rows + (j + dj) % rows for di, dj in ((0, 0), (1, 0), (1, 1), (0, 1)))
        return u.ravel(), v.ravel(), np.stack([a, b, c, a, c, d], -1).reshape(-1, 3)

    u, v, faces = grid(nu + (not wrap_u), nv + (not wrap_v))
    tu, tv, uv_faces = grid(nu + 1, nv + 1)
    e = 1e-5
    normals = unit(np.cross(f(u + e, v) - f(u - e, v), f(u, v + e) - f(u, v - e)))
    return Mesh(f(u, v), normals, np.stack([tu, tv], -1), faces, uv_faces)


def quad(origin: ArrayLike, du: ArrayLike, dv: ArrayLike, step: float = 2.0) -> Mesh:
    corner, right, up = (np.array(a, float) for a in (origin, du, dv))
    nu, nv = (max(1, round(np.linalg.norm(d) / step)) for d in (right, up))
    return surface(lambda u, v: corner + u[:, None] * right + v[:, None] * up, nu, nv)


def box(a: ArrayLike, b: ArrayLike, step: float = 2.0) -> Mesh:
    low, high = np.minimum(a, b), np.maximum(a, b)
    x, y, z = np.diag(high - low)
    sides = [(low, z, y), (low, x, z), (low, y, x), (high, -y, -z), (high, -z, -x), (high, -x, -y)]
    return join([quad(*side, step) for side in sides])


def lathe(radius: Field, height: float, nu: int, nv: int) -> Mesh:
    """The surface at radius(u, v) around +Y."""

    def f(u: Array, v: Array) -> Array:
        r = radius(u, v)
        return xyz(r * np.sin(TAU * u), height * v, r * np.cos(TAU * u))

    return surface(f, nu, nv, wrap_u=True)


def vase(rng: Random, nu: int, nv: int) -> Mesh:
    """A closed, lobed body of height 1."""
    waves, phase, lobes = rng.uniform(1.2, 2.2), rng.uniform(0, TAU), int(rng.uniform(3, 7))

    def f(u: Array, v: Array) -> Array:
        t = np.pi * (0.002 + 0.996 * v)
        r = np.sin(t) * (0.3 + 0.07 * np.sin(TAU * waves * v + phase)) * (1 + 0.06 * np.cos(TAU * lobes * u))
        return xyz(r * np.sin(TAU * u), 0.5 - 0.5 * np.cos(t), r * np.cos(TAU * u))

    return surface(f, nu, nv, wrap_u=True)


def knot(rng: Random, nu: int, nv: int, ripples: int = 0) -> Mesh:
    """An upright trefoil knot, about 2 across, standing on y = 0."""
    phase, twist, depth = rng.uniform(0, TAU), rng.uniform(0, TAU), rng.uniform(0.27, 0.33)

    def path(u: Array) -> Array:
        r = 0.62 + 0.26 * np.cos(3 * TAU * u + phase)
        return xyz(r * np.cos(2 * TAU * u), r * np.sin(2 * TAU * u), depth * np.sin(3 * TAU * u + phase))

    def f(u: Array, v: Array) -> Array:
        along = unit(path(u + 1e-3) - path(u - 1e-3))
        a = unit(np.cross(along, [0, 0, 1]))
        b = np.cross(a, along)
        r = 0.17 * (1 + 0.05 * np.sin(TAU * (ripples * u + 5 * v) + twist) * bool(ripples))
        return np.asarray(path(u) + r[:, None] * (np.cos(TAU * v)[:, None] * a + np.sin(TAU * v)[:, None] * b))

    mesh = surface(f, nu, nv, wrap_u=True, wrap_v=True)
    return mesh.placed((0, -mesh.positions[:, 1].min(), 0))


def arch(span: float) -> Mesh:
    def f(u: Array, v: Array) -> Array:
        r = span / 2 - 0.1 + 0.25 * np.cos(TAU * v)
        return xyz(r * np.cos(np.pi * u), 0.65 * r * np.sin(np.pi * u), 0.3 * np.sin(TAU * v))

    return surface(f, 20, 10, wrap_v=True)


def banner(rng: Random, width: float, height: float) -> Mesh:
    """A folded cloth of two sheets, hanging from the origin."""
    folds, phase = rng.uniform(2, 3.5), rng.uniform(0, TAU)

    def sheet(side: int) -> Mesh:
        def f(u: Array, v: Array) -> Array:
            x = side * (u - 0.5)
            fold = (0.16 - 0.12 * v) * np.sin(TAU * folds * x + phase + 2 * v)
            return xyz(width * x, height * (v - 1), fold + 0.005 * side)

        return surface(f, 20, 24)

    return join([sheet(1), sheet(-1)])
