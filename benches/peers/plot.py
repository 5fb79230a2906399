"""Draws frame time against the count of lights."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter


def frame_times(record: dict[str, Any], path: Path) -> None:
    """`record` is what `burnish bench --json --lights A,B,...` prints."""
    runs = record["runs"]
    counts = [run["lights"] for run in runs]
    figure = Figure(figsize=(7, 4), dpi=130, layout="constrained")
    axes = figure.subplots()
    axes.loglog(counts, [run["frame_ms"]["median"] for run in runs], "o-", color="black", label="frame")
    times = [{each["name"]: each["median_ms"] for each in run["passes"]} for run in runs]
    for name in ["lighting", "light_cull", "gbuffer"]:
        axes.plot(counts, [passes.get(name, float("nan")) for passes in times], ".--", label=name)

    axes.set_xticks(counts, [f"{count:,}" for count in counts])
    axes.set_xticks([], minor=True)
    axes.yaxis.set_major_locator(LogLocator(subs=[1, 2, 5]))
    axes.yaxis.set_major_formatter(StrMethodFormatter("{x:g}"))
    axes.yaxis.set_minor_formatter(NullFormatter())
    axes.set_xlabel("lights")
    axes.set_ylabel("median ms")
    axes.set_title("{}, {}x{}".format(runs[0]["device"], *runs[0]["size"]))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(path)
