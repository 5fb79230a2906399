"""Runs a command on Linux, and says what it cost and how busy the machine was meanwhile."""

import json
import os
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Command = Sequence[str | Path]

# A run is disturbed if other processes used more cores than this, on average.
QUIET_LOAD = 0.1


class Failed(Exception):
    """With the command and the end of its stderr."""


@dataclass
class Run:
    printed: dict[str, Any]  # the JSON object on its stdout, if there was one
    wall_s: float
    peak_mb: float
    other_load: float


def busy_seconds() -> float:
    user, nice, system, _, _, irq, softirq, steal = map(int, Path("/proc/stat").read_text().split()[1:9])
    return (user + nice + system + irq + softirq + steal) / os.sysconf("SC_CLK_TCK")


def run_once(command: Command) -> Run:
    with tempfile.TemporaryFile("w+") as stdout, tempfile.TemporaryFile("w+") as stderr:
        busy, start = busy_seconds(), time.perf_counter()
        process = subprocess.Popen(command, stdout=stdout, stderr=stderr)
        _, process.returncode, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        other_load = max(0, busy_seconds() - busy - usage.ru_utime - usage.ru_stime) / wall
        stdout.seek(0)
        stderr.seek(0)
        if process.returncode:
            raise Failed(f"{shlex.join(map(str, command))} failed:\n{stderr.read()[-2000:]}")
        _, brace, rest = stdout.read().partition("{")
    printed = json.JSONDecoder().raw_decode(brace + rest)[0] if brace else {}
    return Run(printed, wall, usage.ru_maxrss / 1024, other_load)


def run(command: Command, tries: int = 1) -> Run:
    """The first run that is not disturbed, or else the least disturbed."""
    runs = [run_once(command)]
    while runs[-1].other_load > QUIET_LOAD and len(runs) < tries:
        runs.append(run_once(command))
    return min(runs, key=lambda run: run.other_load)
