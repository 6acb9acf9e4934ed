"""Time markov-orf beside pyrodigal-gv on the dsDNA viruses, on one thread."""

import tempfile

from benchmarks.timing import race, unpacked
from genesuite.io.sequences import read_sequences

if __name__ == "__main__":
    with unpacked("genomes.gbk.gz", __doc__) as genbank, tempfile.NamedTemporaryFile("w") as fasta:
        for genome in read_sequences(genbank):
            mark = " [topology=circular]" * genome.circular
            print(f">{genome.name}{mark}\n{genome.letters}", file=fasta, flush=True)
        peer = ["pyrodigal-gv", "-p", "meta", "-f", "gff", "-i", fasta.name]
        paper = ["markov-orf", genbank, "--quiet", "--method", "paper"]
        race(
            {"pyrodigal-gv": peer, "default": ["markov-orf", fasta.name, "--quiet"], "paper": paper}
        )
