"""Time markov-orf beside pyrodigal-gv on the dsDNA viruses, on many copies, and on two threads."""

import tempfile
from collections.abc import Iterable
from itertools import cycle, islice
from pathlib import Path

from benchmarks.timing import race, scale, speed_up, unpacked, write_fasta
from genesuite.genes.sequence import Sequence
from genesuite.io.sequences import read_sequences


def main() -> None:
    with unpacked("genomes.gbk.gz", __doc__) as genbank, tempfile.TemporaryDirectory() as folder:
        genomes = read_sequences(genbank)

        def job(name: str, records: Iterable[Sequence]) -> tuple[float, list[str]]:
            path, records = Path(folder, name), list(records)
            marks = (f"s{n}" + " [topology=circular]" * s.circular for n, s in enumerate(records))
            write_fasta(path, zip(marks, (s.letters for s in records), strict=True))
            return sum(map(len, records)) / 1e6, ["markov-orf", str(path), "--quiet"]

        usual = job("usual", genomes)
        peer = ["pyrodigal-gv", "-p", "meta", "-f", "gff", "-i", usual[1][1]]
        paper = ["markov-orf", genbank, "--quiet", "--method", "paper"]
        race({"pyrodigal-gv": peer, "default": usual[1], "paper": paper}, 3, "pyrodigal-gv")

        longest = max(genomes, key=len)
        small = [genome for genome in genomes if len(genome) < 45_000]
        jobs = {
            "the longest genome": job("longest", [longest]),
            "ten times over, as one record": job("long", [Sequence("", longest.letters * 10)]),
            "the 42": usual,
            "the 42, ten times": job("tenfold", genomes * 10),
            "10,000 genomes under 45 kb": job("many", islice(cycle(small), 10_000)),
        }
        scale(jobs)
        speed_up({"the 42, ten times": jobs["the 42, ten times"][1]})


if __name__ == "__main__":
    main()
