"""Measure ssa-annotate on many genomes and on long ones, and what a second thread gains."""

import itertools
import tempfile
from pathlib import Path

from benchmarks.timing import scale, speed_up, unpacked
from genesuite.io.sequences import read_sequences


def main() -> None:
    with unpacked("genomes.fasta.gz", __doc__) as path:
        genomes = [sequence.letters for sequence in read_sequences(path)]
    inputs = {
        f"{n:,} genomes": list(itertools.islice(itertools.cycle(genomes), n))
        for n in (1000, 10_000)
    }
    inputs |= {f"1 record of {n:,} kb": ["".join(genomes)[: 1000 * n]] for n in (100, 1000)}
    with tempfile.TemporaryDirectory() as folder:
        jobs = {}
        for number, (name, records) in enumerate(inputs.items()):
            file = Path(folder, f"{number}.fa")
            file.write_text("".join(f">g{n}\n{letters}\n" for n, letters in enumerate(records)))
            jobs[name] = sum(map(len, records)) / 1e6, ["ssa-annotate", str(file), "--quiet"]
        size, command = jobs["1,000 genomes"]
        extras = ("proteins", "table", "bigwig", "plot", "candidates", "regions")
        paths = [word for name in extras for word in (f"--{name}", f"{folder}/{name}")]
        scale(jobs | {"1,000 genomes, six more outputs": (size, command + paths)})
        speed_up({"1,000 genomes": command})


if __name__ == "__main__":
    main()
