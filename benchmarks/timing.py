"""Timing whole processes side by side. Install with `pip install ".[benchmark]"`, not -e, so
that the kernels are prebuilt as users have them."""

import argparse
import contextlib
import gzip
import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.report import print_table

GALAXY_MB = 3800  # what a job gets by default
# A process begins with its parent's peak memory, so a small one starts and measures the command.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, use = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - began, use.ru_utime + use.ru_stime, use.ru_maxrss / 1024, file=file)
sys.exit(status != 0)
"""


class Run(NamedTuple):
    wall: float
    cpu: float
    megabytes: float  # the peak of the largest process
    digest: str  # of standard output

    def cells(self) -> tuple[str, str, int]:
        return f"{self.wall:.2f}", f"{self.cpu:.2f}", round(self.megabytes)


@contextlib.contextmanager
def unpacked(name: str, description: str | None) -> Iterator[str]:
    """A plain copy of a file in the data folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help=f"the folder with {name}")
    with tempfile.NamedTemporaryFile(suffix=".fa") as copy:
        copy.write(gzip.decompress((parser.parse_args().data / name).read_bytes()))
        copy.flush()
        yield copy.name


def write_fasta(path: Path, records: Iterable[tuple[str, str]]) -> None:
    """From headers and letters, in lines of the usual length."""
    with path.open("w") as file:
        for header, letters in records:
            lines = (letters[at : at + 80] for at in range(0, len(letters), 80))
            file.write("\n".join([f">{header}", *lines, ""]))


def measure(command: Sequence[str]) -> Run:
    """Run a command of this Python's environment as Galaxy does, with an empty HOME."""
    program = Path(sys.executable).with_name(command[0])
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPLCONFIGDIR"))}
    with tempfile.TemporaryDirectory() as scratch:
        home, figures, output = (Path(scratch, name) for name in ("home", "figures", "output"))
        home.mkdir()
        with output.open("w+b") as file:
            launch = [sys.executable, "-S", "-c", _LAUNCHER, figures, program, *command[1:]]
            if subprocess.run(launch, stdout=file, env=kept | {"HOME": str(home)}).returncode:
                raise RuntimeError(f"{command} failed")
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        wall, cpu, megabytes = map(float, figures.read_text().split())
    return Run(wall, cpu, megabytes, digest)


def best_runs(commands: Mapping[str, Sequence[str]], rounds: int) -> dict[str, Run]:
    """Run the commands in turn, and keep each one's fastest round."""
    results = [{name: measure(c) for name, c in commands.items()} for _ in range(rounds)]
    return {name: min(result[name] for result in results) for name in commands}


def race(commands: Mapping[str, Sequence[str]], rounds: int = 5, peer: str | None = None) -> None:
    """Print each command's best round, and its speed as a multiple of the one named `peer`."""
    best = best_runs(commands, rounds)
    header = ["", "wall s", "CPU s", "peak MB", *(["times as fast"] if peer else [])]
    rows = [
        (name, *run.cells(), *([f"{best[peer].wall / run.wall:.1f}"] if peer else []))
        for name, run in best.items()
    ]
    print_table(f"Best of {rounds}", header, rows)


def scale(jobs: Mapping[str, tuple[float, Sequence[str]]], unit: str = "Mb") -> None:
    """Print how time and memory grow. Each job is its size in `unit`, and its command."""
    rows = []
    for name, (size, command) in jobs.items():
        run = measure(command)
        fits = "yes" if run.megabytes <= GALAXY_MB else "NO"
        rows.append((name, f"{size:,.1f}", *run.cells(), run.cpu / size, fits))
    header = "", unit, "wall s", "CPU s", "peak MB", f"CPU s per {unit}", "within 3.8 GB"
    print_table("Scale, on one thread", header, rows)


def speed_up(commands: Mapping[str, Sequence[str]], rounds: int = 2) -> None:
    """Print what a second thread gains, and whether standard output stays the same."""
    rows = []
    for name, command in commands.items():
        one, two = best_runs({n: [*command, "--threads", n] for n in "12"}, rounds).values()
        seconds = (f"{x:.2f}" for x in (one.wall, two.wall, one.wall / two.wall))
        rows.append((name, *seconds, "yes" if one.digest == two.digest else "NO"))
    header = "", "1 thread, s", "2 threads, s", "times as fast", "same bytes"
    print_table(f"Two threads, best of {rounds}", header, rows)
