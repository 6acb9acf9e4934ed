"""Timing whole processes. Install with `pip install ".[benchmark]"`, not -e, so that the kernels
are prebuilt as users have them."""

import hashlib
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

Command = Sequence[str | Path]

REPEAT_SECONDS = 10  # a quick job is run again until it has used this much, to even out noise
MOST_ROUNDS = 5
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
    wall: float  # seconds
    cpu: float  # seconds
    megabytes: float  # the peak of the largest process
    digest: str  # of standard output


def measure(command: Command) -> Run:
    """Run a program of this Python's environment as Galaxy does: in an empty folder and HOME."""
    program = Path(sys.executable).with_name(str(command[0]))
    kept = {k: v for k, v in os.environ.items() if not k.startswith(("XDG_", "MPLCONFIGDIR"))}
    with tempfile.TemporaryDirectory() as scratch:
        home, figures, output = (Path(scratch, name) for name in ("home", "figures", "output"))
        home.mkdir()
        launch = [sys.executable, "-S", "-c", _LAUNCHER, figures, program, *command[1:]]
        environment = kept | {"HOME": str(home)}
        with output.open("w+b") as file:
            subprocess.run(launch, stdout=file, cwd=home, env=environment, check=True)
            file.seek(0)
            digest = hashlib.file_digest(file, "sha256").hexdigest()
        wall, cpu, megabytes = map(float, figures.read_text().split())
    return Run(wall, cpu, megabytes, digest)


def in_turn(commands: Sequence[Command]) -> Run:
    """Run the commands one after another, and add up their times."""
    runs = [measure(command) for command in commands]
    return Run(
        wall=sum(run.wall for run in runs),
        cpu=sum(run.cpu for run in runs),
        megabytes=max(run.megabytes for run in runs),
        digest="".join(run.digest for run in runs),
    )


def fastest(jobs: Sequence[Sequence[Command]]) -> list[Run]:
    """For each job, its fastest round of `in_turn`. They take turns; a slow one gets one round."""
    rounds: list[list[Run]] = [[] for _ in jobs]
    for _ in range(MOST_ROUNDS):
        for commands, own in zip(jobs, rounds, strict=True):
            if sum(run.cpu for run in own) < REPEAT_SECONDS:
                own.append(in_turn(commands))
    return [min(own) for own in rounds]
