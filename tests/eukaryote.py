"""A simulated eukaryote, and gene finders that err on it."""

import itertools
import random

from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Origin, Signal, Source, Structure
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.methods.evigan.regions import Evidence
from genesuite.methods.evigan.strands import Strand
from tests.helpers import STANDARD

SENSE = [codon for codon, residue in STANDARD.residues.items() if residue != "*"]


def dna(rng, length):
    return "".join(rng.choices("ACGT", k=length))


def spliced_gene(rng, exons, codons=200, inner=""):
    """Letters and exons. `inner` goes into the middle of the first intron."""
    cds = "ATG" + "".join(rng.choices(SENSE, k=codons)) + "TAA"
    cuts = [0, *sorted(rng.sample(range(40, len(cds) - 40, 31), exons - 1)), len(cds)]
    letters, blocks = "", []
    for start, end in itertools.pairwise(cuts):
        blocks.append((len(letters), len(letters) + end - start))
        letters += cds[start:end]
        if end < len(cds):
            letters += "GTAAGT" + dna(rng, 24) + inner + dna(rng, rng.randrange(20, 40)) + "TTTCAG"
            inner = ""
    return letters, blocks


def placed(blocks, offset, strand=1, length=0):
    own = blocks if strand > 0 else [(length - b, length - a) for a, b in reversed(blocks)]
    return Structure(strand, tuple((a + offset, b + offset) for a, b in own))


def genome(seed, genes=60, name="chr"):
    rng, letters, chains = random.Random(seed), "", []
    for _ in range(genes):
        own, blocks = spliced_gene(rng, rng.randint(1, 5))
        own, blocks = "TAA" + own, [(a + 3, b + 3) for a, b in blocks]
        letters += dna(rng, 400)
        strand = rng.choice((1, -1))
        chains.append(placed(blocks, len(letters), strand, len(own)))
        letters += own if strand > 0 else reverse_complement(own)
    return Sequence(name, letters + dna(rng, 400)), chains


def shortened(sequence, chain, rng):
    """A wrong but valid gene: it starts at a later ATG."""
    positions = [p for a, b in chain.blocks for p in range(a, b)][:: chain.strand]
    cds = "".join(sequence.letters[a:b] for a, b in chain.blocks)
    cds = cds if chain.strand > 0 else reverse_complement(cds)
    later = [at for at in range(3, len(cds) - 150, 3) if cds[at : at + 3] == "ATG"]
    kept = positions[rng.choice(later or [0]) :]
    left, right = min(kept), max(kept) + 1
    blocks = [(max(a, left), min(b, right)) for a, b in chain.blocks if a < right and b > left]
    return Structure(chain.strand, tuple(blocks))


def source(name, chains, kind=ev.PREDICTION, signals=(), weight=1.0, sequence="chr"):
    origins = (Origin(name, "", kind),)
    return Source(name, kind, weight, origins, {sequence: list(chains)}, {sequence: list(signals)})


def finder(name, sequence, chains, wrong):
    rng = random.Random(name)
    own = [shortened(sequence, c, rng) if rng.random() < wrong else c for c in chains]
    return source(name, own, sequence=sequence.name)


def introns(chains, depth=20):
    pairs = (pair for chain in chains for pair in itertools.pairwise(chain.blocks))
    return [Signal(ev.INTRON, 0, a[1], b[0], depth) for a, b in pairs]


def batch(sequences, sources):
    evidence = Evidence(sequences, sources)
    return evidence.batch(evidence.regions)


def strand_of(letters, sign=1, code=STANDARD):
    some = source("some", [], signals=[Signal(ev.INTRON, 0, 0, 1)])
    return Strand(batch([Sequence("chr", letters)], [some]), sign, code)


def called(consensus):
    return [
        Structure(g.strand, tuple(sorted(g.parts))) for a in consensus.annotations for g in a.genes
    ]
