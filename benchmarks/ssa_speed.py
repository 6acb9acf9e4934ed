"""Time ssa-annotate on one thread: all genomes beside pyrodigal-rv, and one beside numpy."""

import tempfile
from pathlib import Path

from benchmarks.report import print_table
from benchmarks.timing import best_runs, race, unpacked

HIV_2 = "M30502.1"  # 10,359 bases


def main() -> None:
    with unpacked("genomes.fasta.gz", __doc__) as genomes, tempfile.NamedTemporaryFile("w") as one:
        ours = ["ssa-annotate", genomes, "--quiet"]
        peer = ["pyrodigal-rv", "-p", "meta", "-c", "-f", "gff", "-i", genomes]
        commands = {"pyrodigal-rv -c": peer, "default": ours, "paper": [*ours, "--method", "paper"]}
        race(commands, peer="pyrodigal-rv -c")

        [record] = (r for r in Path(genomes).read_text().split(">") if r.startswith(HIV_2))
        print(f">{record}", file=one, flush=True)
        bare = ["python", "-c", "import numpy"]
        best = best_runs({"import numpy": bare, "HIV-2": ["ssa-annotate", one.name, "--quiet"]}, 10)
        rows = [
            (n, *r.cells(), f"{r.wall / best['import numpy'].wall:.1f}") for n, r in best.items()
        ]
        print_table(
            "One genome, best of 10", ("", "wall s", "CPU s", "peak MB", "times as long"), rows
        )


if __name__ == "__main__":
    main()
