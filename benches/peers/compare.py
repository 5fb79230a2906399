#!/usr/bin/env python3
"""Times burnish and its peers side by side, and prints Markdown tables. It makes whatever is missing first."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median

import measure
import prepare
import tuning
from measure import Command, Run

PLOTTED_LIGHT_COUNTS = [1, 4, 16, 64, 256, 1024, 4096, 16384, 65536]
EFFECTS = ["shadows", "ambient_occlusion", "reflections", "anti_aliasing"]
# The peers cull back faces.
AS_PEERS_DRAW = ["--set", "render.back_faces=false"]

Results = dict[str, list[Run]]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--scenes", nargs="+", choices=list(tuning.RANKING), default=list(tuning.RANKING), help="default: all")
    add("--peers", nargs="+", choices=tuning.PEERS, default=tuning.PEERS, help="default: all")
    add("--fastest-only", action="store_true", help="time frames of only each scene's best known peer among --peers")
    add("--skip", nargs="+", choices=["frames", "first-picture", "flip"], default=[], help="measurements to leave out")
    add("--seed", type=int, default=1, help="of the scenes; default: %(default)s")
    add("--size", default="1280x720", metavar="WxH", help="default: %(default)s")
    add("--frames", type=int, default=15, help="timed in each run; default: %(default)s")
    add("--rounds", type=int, default=3, help="runs of each program, taken in turn; default: %(default)s")
    add("--tries", type=int, default=1, help="of a run that other processes disturb; default: %(default)s")
    add("--plot", type=Path, metavar="FILE", help="draw burnish's frame time against the count of lights")
    add("--scenes-dir", type=Path, metavar="DIR", help="where the scenes are, or are to be written")
    add("--pictures-dir", type=Path, metavar="DIR", default=prepare.WORK / "pictures", help="for each program's frame")
    add("--burnish", type=Path, metavar="PATH", help="a burnish to use, in place of building one")
    add("--bevy", type=Path, metavar="PATH", help="a bevy-peer to use, in place of building one")
    args = parser.parse_args()
    if min(args.frames, args.rounds, args.tries) < 1:
        parser.error("--frames, --rounds and --tries must be at least 1")
    return args


def frame_ms(run: Run) -> float:
    return float(run.printed["frame_ms"]["median"])


def print_table(title: str, headings: list[str], rows: list[list[str]]) -> None:
    print(f"\n{title}\n")
    for row in [headings, ["---"] * len(headings), *rows]:
        print(f"| {' | '.join(row)} |", flush=True)


def cells(results: Results, names: list[str], figure: Callable[[Run], float], digits: int) -> list[str]:
    """The median of burnish and of each of `names`, and then the best peer's over burnish's."""
    medians = {name: median(map(figure, runs)) for name, runs in results.items()}
    best = min((value for name, value in medians.items() if name != "burnish"), default=None)
    figures = [f"{medians[name]:.{digits}f}" if name in medians else "" for name in ["burnish", *names]]
    return [*figures, "" if best is None else f"{best / medians['burnish']:.2f}x"]


class Comparison:
    def __init__(self, args: argparse.Namespace) -> None:
        self.args = args
        self.has_failed = False
        self.other_load = 0.0
        self.folder = prepare.scenes(args.scenes_dir, args.seed)
        self.burnish: Path = args.burnish.resolve() if args.burnish else prepare.burnish()
        self.has_bevy = any(peer.startswith("bevy") for peer in args.peers)
        self.bevy: Path = args.bevy.resolve() if args.bevy else prepare.bevy() if self.has_bevy else Path()
        args.pictures_dir.mkdir(parents=True, exist_ok=True)

    def picture(self, scene: str, name: str) -> Path:
        return Path(self.args.pictures_dir, f"{scene}.{name}.png")

    def in_turn(self, label: str, commands: dict[str, Command], rounds: int) -> Results:
        """A peer that fails is reported and left out."""
        results: Results = {name: [] for name in commands}
        for index in range(rounds):
            for name in list(results):
                print(f"{label}: {name}, round {index + 1} of {rounds}", file=sys.stderr)
                output = "-o" if name == "burnish" else "--out"
                command = [*commands[name], "--size", self.args.size, output, self.picture(label, name)]
                try:
                    results[name].append(measure.run(command, self.args.tries))
                    self.other_load = max(self.other_load, results[name][-1].other_load)
                except measure.Failed as failure:
                    if name == "burnish":
                        raise
                    print(failure, file=sys.stderr)
                    self.has_failed = True
                    del results[name]
        return results

    def bench_command(self, scene: str) -> Command:
        return [self.burnish, "bench", self.folder / f"{scene}.toml", "--json", *AS_PEERS_DRAW]

    def time_frames(self, scene: str) -> Results:
        peers = [peer for peer in tuning.RANKING[scene] if peer in self.args.peers]
        commands = {"burnish": self.bench_command(scene)}
        for peer in peers[:1] if self.args.fastest_only else peers:
            commands[peer] = tuning.frames_command(peer, self.folder / f"{scene}.toml", self.bevy)
        frames = ["--frames", str(self.args.frames)]
        return self.in_turn(scene, {name: [*command, *frames] for name, command in commands.items()}, self.args.rounds)

    def mean_flip(self, scene: str) -> str:
        """Of the last timed frame, against one drawn with no culling and no simplified meshes."""
        plain = self.picture(scene, "unoptimised")
        options = ["--samples", "1", "--set", "render.optimize=false", *AS_PEERS_DRAW, "--size", self.args.size]
        options += ["--set", "render.method=raster"]
        measure.run([self.burnish, "render", self.folder / f"{scene}.toml", *options, "-o", plain])
        flip: Command = [sys.executable, tuning.HERE / "flip.py", plain, self.picture(scene, "burnish")]
        return f"{measure.run(flip).printed['mean']:.4f}"

    def report_frames(self) -> None:
        results = {scene: self.time_frames(scene) for scene in self.args.scenes}
        peers = [peer for peer in tuning.PEERS if any(peer in runs for runs in results.values())]
        rows = [
            [f"`{scene}`", *cells(runs, peers, frame_ms, 2), "" if "flip" in self.args.skip else self.mean_flip(scene)]
            for scene, runs in results.items()
        ]
        record = results[self.args.scenes[0]]["burnish"][0].printed
        device = f"{record['device']}, {record['driver']}"
        title = f"Median ms per frame at {self.args.size}, seed {self.args.seed}, on {device}:"
        print_table(title, ["scene", "burnish", *peers, "fastest peer / burnish", "mean FLIP"], rows)

    def time_first_picture(self, name: str, peers: list[str]) -> Results:
        model = self.folder / f"{name}.obj"
        no_effects = [word for effect in EFFECTS for word in ("--set", f"render.{effect}=false")]
        commands: dict[str, Command] = {"burnish": [self.burnish, "render", model, "--samples", "1", *no_effects]}
        commands |= {peer: tuning.first_picture_command(peer, model, self.bevy) for peer in peers}
        # The first round only warms the file and shader caches.
        return {name: runs[1:] for name, runs in self.in_turn(model.name, commands, 1 + self.args.rounds).items()}

    def report_first_pictures(self) -> None:
        peers = ["f3d"] * ("f3d" in self.args.peers) + ["bevy"] * self.has_bevy
        models = [model for model, scene in tuning.SCENE_OF_MODEL.items() if scene in self.args.scenes]
        results = {model: self.time_first_picture(model, peers) for model in models}
        figures: list[tuple[str, Callable[[Run], float], int]] = [
            ("Seconds from process start to a PNG:", lambda run: run.wall_s, 2),
            ("Peak memory meanwhile, in MB:", lambda run: run.peak_mb, 0),
        ]
        for title, figure, digits in figures if results else []:
            rows = [[f"`{model}.obj`", *cells(runs, peers, figure, digits)] for model, runs in results.items()]
            print_table(title, ["model", "burnish", *peers, "best peer / burnish"], rows)

    def plot_lights(self, path: Path) -> None:
        import plot

        options = ["--size", self.args.size, "--frames", str(self.args.frames)]
        counts = ",".join(map(str, PLOTTED_LIGHT_COUNTS))
        plot.frame_times(measure.run([*self.bench_command("lights-64"), *options, "--lights", counts]).printed, path)


def main() -> None:
    args = parse_arguments()
    modules = ["numpy", "PIL"] + ["f3d"] * ("f3d" in args.peers) + ["matplotlib"] * bool(args.plot)
    prepare.python_packages(modules + ["flip_evaluator"] * ("flip" not in args.skip))
    if "filament" in args.peers:
        prepare.system_packages("libfilament-dev", "libfilament-tools", "libgl1-mesa-dri", "xvfb", "xauth")
    if "f3d" in args.peers:
        prepare.system_packages("libegl1", "libopengl0", "libgl1-mesa-dri")

    comparison = Comparison(args)
    try:
        if "frames" not in args.skip:
            comparison.report_frames()
        if "first-picture" not in args.skip:
            comparison.report_first_pictures()
        if args.plot:
            comparison.plot_lights(args.plot)
    except measure.Failed as failure:
        raise SystemExit(str(failure)) from None
    if comparison.other_load > measure.QUIET_LOAD:
        print(f"\nOther processes used up to {comparison.other_load:.2f} cores during a run, so times may be too long.")
    if comparison.has_failed:
        raise SystemExit("Some peers failed and are left out of the tables; their messages are above.")


if __name__ == "__main__":
    main()
