"""Whether frameshifts are errors of an assembly, or the pseudogenes of a finished genome.

Their rate alone does not tell: M. pneumoniae has more than a good long-read assembly. But errors
lie in homopolymers, or are nearly all deletions, and they come without stop codons or
wide stretches between the genes.
"""

import numpy as np

from genesuite.arrays import Floats
from genesuite.finder.links import SUBSTITUTION
from genesuite.finder.training import Parsed
from genesuite.methods.ecoli.rates import Estimate, rates_of

NEAR_ZERO = 6e-5  # indels per base; most finished genomes lie below it, Helicobacter just so
WORTH_A_LOOK = 0.7 * NEAR_ZERO  # by the plain links alone, which may understate the rate
FEWEST = 10  # plain links: a few broken genes on a plasmid are no evidence of a poor assembly
BEYOND_PSEUDOGENES = 2.2e-4  # indels per base; M. pneumoniae has 1.7e-4
MANY, MANY_RATE = 150, 1e-4  # so are this many plain links, if they give this rate
READ_BIAS = 2  # by which each further base of a run raises the errors of long reads, at least
IN_HOMOPOLYMERS = 50  # log odds for that bias; pseudogenes favour runs too, and gave up to 29
NANOPORE = np.array([0.88, 0.12])  # the shares of deletions and insertions
PSEUDOGENES = np.array([0.6, 0.4])
LIKE_NANOPORE = 6  # log odds from those shares
DECAY = 0.25  # false stops for each frameshift, from which genes are decaying
DECAYED = 0.65  # so they are if less than this share of the genome codes, as in M. leprae


def are_errors(plain: Parsed, posterior: Floats, estimate: Estimate, runs: Floats) -> bool:
    """From a parse with only the plain links, their posterior, and the `runs` in genes."""
    links = plain.candidates.links
    counts = np.bincount(links.kind, posterior, SUBSTITUTION + 1)
    if estimate.events < FEWEST or estimate.rate < WORTH_A_LOOK:
        return False
    if counts[SUBSTITUTION] > DECAY * estimate.events or plain.coding_share < DECAYED:
        return False
    biased, even = (links.weighted(rates_of(1e-6, x, runs)).sum(axis=1) for x in (READ_BIAS, 1))
    return bool(
        posterior @ np.log(biased / even) > IN_HOMOPOLYMERS
        or counts[:SUBSTITUTION] @ np.log(NANOPORE / PSEUDOGENES) > LIKE_NANOPORE
        or estimate.bounds[0] > BEYOND_PSEUDOGENES
        or (estimate.events > MANY and estimate.rate > MANY_RATE)
    )
