"""Time ssa-annotate beside pyrodigal-rv, on one thread."""

import argparse
import gzip
import tempfile
from pathlib import Path

from benchmarks.timing import installed, race


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the rna-viruses data folder")
    with tempfile.NamedTemporaryFile(suffix=".fa") as genomes:
        genomes.write(gzip.decompress((parser.parse_args().data / "genomes.fasta.gz").read_bytes()))
        genomes.flush()
        ours = [installed("ssa-annotate"), genomes.name, "--quiet"]
        peer = [installed("pyrodigal-rv"), "-p", "meta", "-c", "-f", "gff", "-i", genomes.name]
        commands = {
            "pyrodigal-rv -c": peer,
            "ssa-annotate": ours,
            "ssa-annotate, cold": ours,
            "--method paper": [*ours, "--method", "paper"],
        }
        race("All genomes", commands)


if __name__ == "__main__":
    main()
