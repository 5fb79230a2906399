"""A small rasteriser, to calibrate the lights and to say how hard a scene is."""

import numpy as np

from files import Materials, Table
from meshes import Array, Part, unit, xyz

PROBE = (320, 180)  # size of the picture on which a scene is calibrated and described


class Probe:
    """What the camera sees of `parts`, at 16:9."""

    def __init__(self, camera: Table, parts: list[Part]) -> None:
        width, height = PROBE
        eye = np.array(camera["position"], float)
        forward = unit(camera["target"] - eye)
        right = unit(np.cross(forward, [0, 1, 0]))
        focal = height / 2 / np.tan(np.radians(camera["fov"]) / 2)
        basis = np.stack([right * focal, np.cross(right, forward) * focal, forward], -1)

        fragments, self.on_screen = [], 0
        for index, (_, _, mesh) in enumerate(parts):
            view = ((mesh.positions - eye) @ basis)[mesh.faces]
            view = view[view[..., 2].min(1) > 0.05]
            xy = view[..., :2] / view[..., 2:] + np.array(PROBE) / 2
            self.on_screen += int(((xy.max(1) > 0) & (xy.min(1) < PROBE)).all(1).sum())
            low = np.clip(np.ceil(xy.min(1) - 0.5), 0, PROBE).astype(int)
            size = np.clip(np.ceil(xy.max(1) - 0.5), 0, PROBE).astype(int) - low
            count = size.prod(1)
            t = np.repeat(np.arange(len(xy)), count)
            k = np.arange(len(t)) - np.repeat(np.cumsum(count) - count, count)
            pixel = low[t] + np.stack([k % size[t, 0], k // size[t, 0]], -1)
            d = xy[t] - (pixel[:, None] + 0.5)
            a, b = np.roll(d, -1, 1), np.roll(d, -2, 1)
            w = a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]
            hit = (w >= 0).all(1) & (w.sum(1) > 0)
            depth = w[hit].sum(1) / (w[hit] / view[t[hit], :, 2]).sum(1)
            fragments.append((pixel[hit] @ [1, width], depth, np.full(len(depth), index)))

        pixel, depth, part = map(np.concatenate, zip(*fragments))
        order = np.lexsort((depth, pixel))
        nearest = order[np.unique(pixel[order], return_index=True)[1]]
        self.parts, self.part, self.layers = parts, part[nearest], len(pixel) / len(nearest)
        x, y = pixel[nearest] % width + 0.5 - width / 2, pixel[nearest] // width + 0.5 - height / 2
        points = eye + (xyz(x, y, 1) * depth[nearest, None]) @ np.linalg.inv(basis)
        self.points = points[::29]

    def falloff(self, lights: list[Table]) -> tuple[Array, Array, Array]:
        """For each point or spot light and each sample point: distance, and the cone's factor."""
        lights = [light for light in lights if "position" in light]
        offset = self.points - np.array([light["position"] for light in lights])[:, None]
        distance = np.linalg.norm(offset, axis=-1)
        cone = np.ones_like(distance)
        for i, light in enumerate(lights):
            if light["type"] == "spot":
                inner, outer = np.cos(np.radians([light["inner_angle"], light["outer_angle"]]))
                cos = offset[i] @ unit(np.array(light["direction"])) / distance[i]
                cone[i] = np.clip((cos - outer) / (inner - outer), 0, 1) ** 2
        return distance, cone, np.array([[light["range"]] for light in lights])

    def describe(self, materials: Materials, lights: list[Table]) -> Table:
        distance, cone, reach = self.falloff(lights)
        count = ((distance < reach) & (cone > 0)).sum(0) + sum(l["type"] == "directional" for l in lights)

        def share(key: str) -> float:
            has = np.array([materials[material].get(key, 0) > 0 for _, material, _ in self.parts])
            return round(float(has[self.part].mean()), 2)

        return dict(
            triangles=sum(len(mesh.faces) for *_, mesh in self.parts),
            triangles_on_screen=self.on_screen,
            objects=len(self.parts),
            objects_seen=len(np.unique(self.part)),
            materials=len(materials),
            lights=len(lights),
            coverage=round(len(self.part) / (PROBE[0] * PROBE[1]), 3),
            front_faces_per_pixel=round(self.layers, 2),
            pixels_with_coat=share("coat"),
            pixels_with_anisotropy=share("anisotropy"),
            lights_per_pixel=dict(
                mean=round(float(count.mean()), 1), p5=int(np.percentile(count, 5)), p95=int(np.percentile(count, 95))
            ),
        )
