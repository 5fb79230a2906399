"""Makes what a comparison needs and does not find: Python packages, scenes and programs."""

import json
import os
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
WORK = TARGET / "peers"


def call(*command: str | Path) -> None:
    subprocess.run(command, check=True, stdout=sys.stderr)


def python_packages(modules: list[str]) -> None:
    """If any is missing, starts this program again in a virtual environment that has them."""
    venv = WORK / "venv"
    if all(map(find_spec, modules)):
        return
    system_packages("python3-venv")
    if Path(sys.prefix) != venv:
        call(sys.executable, "-m", "venv", venv)
        os.execv(venv / "bin/python", [str(venv / "bin/python"), *sys.argv])
    call(sys.executable, "-m", "pip", "install", "--quiet", "-r", HERE / "requirements.txt")


def system_packages(*packages: str) -> None:
    call(ROOT / "scripts/setup.sh", *packages)


def scenes(folder: Path | None, seed: int) -> Path:
    folder = folder or WORK / f"scenes-{seed}"
    # The generator writes this last.
    description = folder / "scenes.json"
    if not description.exists():
        call(sys.executable, HERE / "scenes.py", folder, "--seed", str(seed))
    elif (found := json.loads(description.read_text())["seed"]) != seed:
        raise SystemExit(f"{folder} holds the scenes of seed {found}: give that --seed, or another --scenes-dir")
    return folder


def release_build(crate: Path, program: str, target: Path) -> Path:
    system_packages()
    manifest = crate / "Cargo.toml"
    call(
        "cargo", "build", "--release", "--locked", "--bin", program, "--manifest-path", manifest, "--target-dir", target
    )
    return target / "release" / program


def burnish() -> Path:
    return release_build(ROOT, "burnish", TARGET)


def bevy() -> Path:
    return release_build(HERE / "bevy", "bevy-peer", WORK / "bevy")
