"""Timing whole processes side by side. Install with `pip install ".[benchmark]"`, not -e, so
that the kernels are prebuilt as users have them."""

import argparse
import contextlib
import gzip
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from benchmarks.report import print_table


@contextlib.contextmanager
def unpacked(name: str, description: str | None) -> Iterator[str]:
    """A plain copy of a file in the data folder that the command line names."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help=f"the folder with {name}")
    with tempfile.NamedTemporaryFile(suffix=".fa") as copy:
        copy.write(gzip.decompress((parser.parse_args().data / name).read_bytes()))
        copy.flush()
        yield copy.name


def measure(command: Sequence[str]) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MB of a command in this Python's environment."""
    began, program = time.perf_counter(), Path(sys.executable).with_name(command[0])
    process = subprocess.Popen([program, *command[1:]], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def race(commands: Mapping[str, Sequence[str]], rounds: int = 5) -> None:
    """Run the commands in turn, and print each one's best round."""
    results = [{name: measure(c) for name, c in commands.items()} for _ in range(rounds)]
    best = {name: min(result[name] for result in results) for name in commands}
    rows = [(n, f"{wall:.2f}", f"{cpu:.2f}", round(mb)) for n, (wall, cpu, mb) in best.items()]
    print_table(f"Best of {rounds}", ("", "wall s", "CPU s", "peak MB"), rows)
