"""Timing whole processes side by side."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from benchmarks.report import print_table


def installed(command: str) -> str:
    return str(Path(sys.executable).with_name(command))


def measure(command: Sequence[object], cold: bool) -> tuple[float, float, float]:
    """Wall seconds, CPU seconds and peak MB. A cold run finds no compiled kernels."""
    with tempfile.TemporaryDirectory() as empty:
        environment = os.environ | ({"NUMBA_CACHE_DIR": empty} if cold else {})
        began = time.perf_counter()
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(list(map(str, command)), stdout=quiet, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{command} failed")
        return time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def race(title: str, commands: Mapping[str, Sequence[object]], rounds: int = 5) -> None:
    """Run the commands in turn and print each one's best round. Names ending in 'cold' run so."""
    results = [
        {n: measure(c, n.endswith("cold")) for n, c in commands.items()} for _ in range(rounds)
    ]
    best = {name: min(result[name] for result in results) for name in commands}
    rows = [(n, f"{wall:.2f}", f"{cpu:.2f}", round(mb)) for n, (wall, cpu, mb) in best.items()]
    print_table(title, ("", "wall s", "CPU s", "peak MB"), rows)
