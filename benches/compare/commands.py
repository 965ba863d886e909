"""Where things are, and how a command is run and timed."""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from statistics import median

BENCHES = Path(__file__).resolve().parent.parent
ROOT = BENCHES.parent
TARGET = BENCHES / "target"

Figures = dict[str, float]
Command = list[str | Path]


@dataclass(frozen=True)
class Finished:
    output: str
    seconds: float
    cpu_seconds: float
    peak_mib: float

    def times(self) -> Figures:
        return {"seconds": self.seconds, "cpu_seconds": self.cpu_seconds}


def note(text: str) -> None:
    print(text, file=sys.stderr, flush=True)


def run(command: Command, folder: Path = ROOT, env: Mapping[str, str] | None = None) -> Finished:
    """Runs a command to its end, and exits with its stderr if it fails."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        try:
            child = subprocess.Popen(
                command, cwd=folder, env={**os.environ, **(env or {})}, stdout=output, stderr=errors
            )
        except OSError as error:
            sys.exit(f"error: cannot run {command[0]}: {error}")
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - began
        child.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if child.returncode != 0:
            sys.exit(f"{errors.read()[-4000:]}error: failed: {' '.join(map(str, command))}")
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Finished(output.read(), seconds, cpu_seconds, usage.ru_maxrss / 1024)


def cargo(arguments: Command, project: Path, target: Path) -> Finished:
    # A compiler cache would make a cold build warm.
    env = {"CARGO_TARGET_DIR": str(target), "RUSTC_WRAPPER": ""}
    return run(["cargo", *arguments], project, env)


def pinned(command: Command) -> Command:
    """The command and its children on one core, so that no figure depends on the scheduler."""
    return ["taskset", "--cpu-list", str(max(os.sched_getaffinity(0))), *command]


def vacant(name: str) -> Path:
    """A path in the scratch folder at which nothing is."""
    path = TARGET / "scratch" / name
    shutil.rmtree(path, ignore_errors=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def medians(rounds: Iterable[Figures]) -> Figures:
    samples = list(rounds)
    return {key: round(median(each[key] for each in samples), 4) for key in samples[0]}
