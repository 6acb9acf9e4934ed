"""Time ecoli-hmm beside pyrodigal on E. coli, on one thread.

Install with `pip install ".[benchmark]"`, which prebuilds the kernels.
"""

import argparse
import gzip
import tempfile
from pathlib import Path

from benchmarks.timing import installed, race


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the bacteria data folder")
    with tempfile.NamedTemporaryFile(suffix=".fa") as genome:
        genome.write(gzip.decompress((parser.parse_args().data / "ecoli-k12.fna.gz").read_bytes()))
        genome.flush()
        ours = [installed("ecoli-hmm"), genome.name, "--quiet"]
        commands = {
            "pyrodigal": [installed("pyrodigal"), "-f", "gff", "-i", genome.name],
            "ecoli-hmm": ours,
            "ecoli-hmm, repairing indels": [*ours, "--indel-rate", "1e-4"],
        }
        race("E. coli", commands)
        race("--method paper", {"complex": [*ours, "--method", "paper"]}, rounds=1)


if __name__ == "__main__":
    main()
