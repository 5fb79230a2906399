"""The scenes, in burnish's keys. They have contact, hollows and light that bounces between colours."""

from dataclasses import dataclass

Triple = tuple[float, float, float]
Material = dict[str, float | Triple]


@dataclass(frozen=True)
class Model:
    mesh: str
    material: Material
    translate: Triple
    scale: Triple = (1, 1, 1)
    turn: float = 0


@dataclass(frozen=True)
class Scene:
    models: list[Model]
    environment: str
    sun_direction: Triple
    sun_irradiance: float
    # In degrees. A path tracer finds a sun through glass only if it has a size.
    sun_radius: float = 0
    # Metals and glass throw caustics, which take a path tracer many more.
    samples: int = 128
    position: Triple = (0, 3.6, 8.5)
    target: Triple = (0, 0.7, 0)
    fov: float = 32


def matte(*color: float, roughness: float = 0.8) -> Material:
    return {"base_color": (color[0], color[1], color[2]), "roughness": roughness}


def metal(*color: float, roughness: float) -> Material:
    return matte(*color, roughness=roughness) | {"metallic": 1}


def still_life(floor: Material, ball: Material, bowl: Material, ring: Material, box: Material) -> list[Model]:
    return [
        Model("floor", floor, (0, 0, 0), (7, 7, 7)),
        Model("ball", ball, (-0.3, 0, 0.2)),
        Model("bowl", bowl, (2.2, 0, 0.8), (1.2, 1.0, 1.2)),
        Model("ring", ring, (-2.3, 0, 1.6), (0.9, 0.9, 0.9)),
        Model("box", box, (-2.1, 0, -1.3), (0.8, 1.1, 0.8), 30),
        Model("box", CLAY, (1.6, 0, -1.8), (1.5, 0.9, 0.2), -15),
    ]


GREY, CLAY = matte(0.5, 0.5, 0.5), matte(0.8, 0.75, 0.7)
RED, GREEN, BLUE = matte(0.7, 0.1, 0.08), matte(0.15, 0.5, 0.15), matte(0.1, 0.2, 0.6, roughness=0.4)
CHROME, GOLD = metal(0.9, 0.9, 0.9, roughness=0.08), metal(0.95, 0.7, 0.3, roughness=0.3)
COPPER, STEEL = metal(0.93, 0.6, 0.5, roughness=0.2), metal(0.55, 0.55, 0.55, roughness=0.45)
GLASS: Material = {"base_color": (1, 1, 1), "roughness": 0, "transmission": 1, "ior": 1.5, "thickness": 2}
SKIN: Material = matte(0.56, 0.31, 0.21, roughness=0.48) | {"subsurface": 1, "subsurface_radius": (0.12, 0.05, 0.03)}
WAX: Material = matte(0.85, 0.66, 0.32, roughness=0.38) | {"subsurface": 1, "subsurface_radius": (0.15, 0.1, 0.05)}

SCENES = {
    "matte, sun": Scene(still_life(GREY, RED, CLAY, BLUE, GREEN), "sky", (0.6, -0.7, -0.4), 3),
    "matte, windows": Scene(still_life(CLAY, CLAY, RED, GREEN, BLUE), "room", (0.7, -0.6, -0.2), 1),
    "metal, sun": Scene(still_life(GREY, CHROME, GOLD, COPPER, STEEL), "sky", (0.6, -0.7, -0.4), 3, samples=1024),
    "mixed, against the sun": Scene(
        still_life(matte(0.3, 0.25, 0.2, roughness=0.3), GOLD, CLAY, CHROME, RED),
        "room",
        (-0.6, -0.6, 0.5),
        3,
        samples=1024,
    ),
    "glass": Scene(
        still_life(GREY, GLASS, RED, GLASS | {"roughness": 0.3, "thickness": 0.6}, GREEN),
        "sky",
        (0.6, -0.7, -0.4),
        3,
        sun_radius=8,
        samples=256,
    ),
    "skin and wax": Scene(still_life(GREY, SKIN, WAX, WAX, SKIN), "sky", (0.7, -0.6, 0.2), 3),
}
