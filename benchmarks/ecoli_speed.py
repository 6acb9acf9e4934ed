"""Time ecoli-hmm beside pyrodigal on E. coli, on one thread."""

from benchmarks.timing import race, unpacked

if __name__ == "__main__":
    with unpacked("ecoli-k12.fna.gz", __doc__) as genome:
        ours, peer = ["ecoli-hmm", genome, "--quiet"], ["pyrodigal", "-f", "gff", "-i", genome]
        race({"pyrodigal": peer, "default": ours, "repairing": [*ours, "--indel-rate", "1e-4"]})
        race({"paper": [*ours, "--method", "paper"]}, rounds=1)
