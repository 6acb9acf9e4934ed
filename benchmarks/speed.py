"""Time whole processes beside their peers, and write the tables of docs/benchmarks/speed.md."""

import argparse
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.datasets.enlarged import Inputs
from benchmarks.report import write_table
from benchmarks.speed_jobs import JOBS, Row, Rows
from benchmarks.timing import Command, Run, fastest
from genesuite import __version__

Cells = tuple[str, ...]


def _ours(row: Row, *options: str) -> list[Command]:
    return [[*command, "--quiet", *options] for command in row.ours]


def _costs(run: Run) -> Cells:
    return f"{run.cpu:.2f}", f"{run.megabytes:,.0f}"


def beside_peers(rows: Rows) -> Iterator[Cells]:
    """A header, a line for each row, and below it one for each peer."""
    yield f"genesuite {__version__}", "CPU s", "peak MB", "the peer's time over ours"
    for row in rows:
        ours, *peers = fastest([_ours(row), *row.peers.values()])
        yield row.name, *_costs(ours), ""
        for name, peer in zip(row.peers, peers, strict=True):
            yield f"*peer: {name}*", *_costs(peer), f"{peer.cpu / ours.cpu:.1f}"


def on_two_threads(rows: Rows) -> Iterator[Cells]:
    """A header, and for each row what a second thread gains in wall time."""
    yield f"genesuite {__version__}", "times as fast", "same bytes"
    for row in rows:
        one, two = fastest([_ours(row, "--threads=1"), _ours(row, "--threads=2")])
        yield row.name, f"{one.wall / two.wall:.2f}", "yes" if one.digest == two.digest else "NO"


def with_figures(rows: Rows) -> Iterator[Cells]:
    """A header, and for each row the CPU seconds that a plot or a report adds."""
    extras = {form.upper(): f"--plot=plot.{form}" for form in ("svg", "pdf", "png")}
    extras["report"] = "--report=report.html"
    yield f"genesuite {__version__}", "CPU s", *(f"added by {name}" for name in extras)
    for row in rows:
        plain, *others = fastest([_ours(row), *(_ours(row, option) for option in extras.values())])
        added = (run.cpu - plain.cpu for run in others)
        yield row.name, *(f"{seconds:.2f}" for seconds in (plain.cpu, *added))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that benchmarks.datasets.fetch fills")
    parser.add_argument("--only", nargs="+", choices=JOBS, metavar="JOB", help=", ".join(JOBS))
    parser.add_argument("--large", action="store_true", help="add the large jobs")
    args = parser.parse_args()
    chosen = args.only or [name for name in JOBS if args.large or not name.endswith("-large")]
    if args.large:
        chosen += [f"{name}-large" for name in chosen if f"{name}-large" in JOBS]
    for name in dict.fromkeys(chosen):
        table = {"threads-large": on_two_threads, "figures": with_figures}.get(name, beside_peers)
        with tempfile.TemporaryDirectory() as scratch:
            header, *lines = table(JOBS[name](Inputs(args.data.resolve(), Path(scratch))))
        write_table("speed", name, header, lines)


if __name__ == "__main__":
    main()
