"""Time evigan-combine on the four sets, and on genomes made by tiling the densest of them."""

import argparse
import gzip
import tempfile
from pathlib import Path

from benchmarks.eukaryotes import SETS, evidence_files
from benchmarks.timing import race
from genesuite.io.sequences import read_sequences


def command(genome: Path, evidence: list[Path]) -> list[str]:
    return ["evigan-combine", str(genome), "--quiet", "--evidence", *map(str, evidence)]


def tile(folder: Path, copies: int, into: Path, per_chromosome: int = 25) -> list[str]:
    """Write the 1 Mb set many times over, joined into chromosomes, with all eleven sources."""
    contigs = read_sequences(str(folder / SETS[0] / "genome.fa.gz"))
    unit = "".join(contig.letters for contig in contigs)
    starts = {c.name: sum(map(len, contigs[:n])) for n, c in enumerate(contigs)}
    with open(into / "genome.fa", "w") as genome:
        for first in range(0, copies, per_chromosome):
            letters = unit * min(per_chromosome, copies - first)
            genome.write(f">chr{first // per_chromosome}\n{letters}\n")
    evidence = []
    for path in evidence_files(folder, SETS[0]):
        lines = gzip.decompress(path.read_bytes()).decode().splitlines()
        rows = [line.split("\t") for line in lines if line and not line.startswith("#")]
        evidence.append(into / path.stem)
        with open(evidence[-1], "w") as file:
            for copy in range(copies):
                chromosome, place = divmod(copy, per_chromosome)
                for seqid, label, kind, start, end, *rest, tags in rows:
                    shift = place * len(unit) + starts[seqid]
                    span = int(start) + shift, int(end) + shift
                    fields = f"chr{chromosome}", label, kind, *span, *rest
                    print(*fields, _renamed(tags, f"c{copy}{seqid}_"), sep="\t", file=file)
    return command(into / "genome.fa", evidence)


def _renamed(tags: str, prefix: str) -> str:
    if "=" not in tags and " " not in tags:
        return prefix + tags
    for key in "ID=", "Parent=", '_id "':
        tags = tags.replace(key, key + prefix)
    return tags


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the four sets")
    data = parser.parse_args().data
    race({name: command(data / name / "genome.fa.gz", evidence_files(data, name)) for name in SETS})
    for megabases in 10, 100:
        with tempfile.TemporaryDirectory() as scratch:
            race({f"{megabases} Mb": tile(data, megabases, Path(scratch))}, rounds=1)
