"""Time ecoli-hmm beside pyrodigal on E. coli, on larger input made of it, and on two threads."""

import tempfile
from pathlib import Path

from benchmarks.timing import race, scale, speed_up, unpacked, write_fasta
from genesuite.io.sequences import read_sequences


def main() -> None:
    with unpacked("ecoli-k12.fna.gz", __doc__) as genome, tempfile.TemporaryDirectory() as folder:
        ours, peer = ["ecoli-hmm", genome, "--quiet"], ["pyrodigal", "-f", "gff", "-i", genome]
        repair, paper = ["--indel-rate", "1e-4"], [*ours, "--method", "paper"]
        race({"pyrodigal": peer, "default": ours, "repairing": ours + repair}, peer="pyrodigal")

        letters = read_sequences(genome)[0].letters

        def job(count: int, length: int) -> tuple[float, list[str]]:
            """Contigs that follow each other round and round the genome."""
            path, turns = Path(folder, f"{count}x{length}"), letters * (length // len(letters) + 2)
            starts = (n * length % len(letters) for n in range(count))
            write_fasta(path, ((f"c{n}", turns[at : at + length]) for n, at in enumerate(starts)))
            return count * length / 1e6, ["ecoli-hmm", str(path), "--quiet"]

        size, long = job(1, 10 * len(letters))
        many = job(100_000, 1000)
        jobs = {
            "E. coli": job(1, len(letters)),
            "ten times over, as one record": (size, long),
            "the same, repairing": (size, long + repair),
            "10,000 contigs": job(10_000, 1000),
            "100,000 contigs": many,
            "the limit, as 5,000 contigs": job(5000, 100_000),
            "E. coli, --method paper": (len(letters) / 1e6, paper),
        }
        scale(jobs)
        part = [*job(1, 1_000_000)[1], "--method", "paper"]
        shared = {"100,000 contigs": many[1], "2,000 contigs of 100 kb": job(2000, 100_000)[1]}
        speed_up(shared | {"1 Mb, --method paper": part}, rounds=1)


if __name__ == "__main__":
    main()
