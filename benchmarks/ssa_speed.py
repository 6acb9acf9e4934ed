"""Time ssa-annotate beside pyrodigal-rv, on one thread."""

from benchmarks.timing import race, unpacked

if __name__ == "__main__":
    with unpacked("genomes.fasta.gz", __doc__) as genomes:
        ours = ["ssa-annotate", genomes, "--quiet"]
        peer = ["pyrodigal-rv", "-p", "meta", "-c", "-f", "gff", "-i", genomes]
        race({"pyrodigal-rv -c": peer, "default": ours, "paper": [*ours, "--method", "paper"]})
