"""What tells a virus's genes from other ORFs, beyond what tells a bacterium's."""

import numpy as np

from genesuite.finder.training import Parsed, Trainer
from genesuite.genes.sequence import N
from genesuite.hmm.weights import Columns
from genesuite.intervals import summed
from genesuite.signals.repeats import recurrences

WORD = 10  # bases; a base is repeated if the word that it ends was seen shortly before
AROUND = 1500  # bases; genes within this distance of an ORF are its surroundings
USUAL_DENSITY = 0.85  # the share of a virus that codes
PRIOR_BASES = 5000  # that the usual density counts as
DENSITIES = 0.5, 0.95  # the range over which density matters
MOST_LIKE_OWN = 10  # coding score above the shipped chain's that still counts
MOST_REPEATED_CODING = 60  # coding score that a repeat can lose


def viral_features(trainer: Trainer, parsed: Parsed) -> Columns:
    """`parsed` has the candidates, and its likely genes stand for the genome's."""
    assembly, candidates, genes = trainer.assembly, parsed.candidates, parsed.best_candidates
    own, generic = candidates.own_score, candidates.generic_score
    again = recurrences(assembly.bases, WORD)[:, 1].copy()
    seen = again.searchsorted(candidates.end) - again.searchsorted(candidates.begin)
    repeated = seen / (candidates.end - candidates.begin)

    begin, end = candidates.begin[genes], candidates.end[genes]
    coding = (end - begin) @ assembly.is_home(begin)
    known = np.count_nonzero(assembly.bases[assembly.offsets[0] :][: assembly.sizes[0]] < N)
    density = (coding + USUAL_DENSITY * PRIOR_BASES) / (known + PRIOR_BASES)

    before = assembly.orfs.begin[candidates.orf]
    bounds = np.array([before - AROUND, before, candidates.end, candidates.end + AROUND])
    # An ORF's surroundings end with its strand, where the array goes on with the other.
    strand_start = assembly.half * (candidates.begin >= assembly.half)
    bounds = bounds.clip(strand_start, strand_start + assembly.half)
    size = len(assembly.bases)
    same = summed(begin, end, np.ones(len(genes)), size)
    balance = same.area_before(bounds) - same.mirrored().area_before(bounds)
    return {
        "first_start": candidates.earlier == 0,
        "like_own_genes": (own - generic).clip(-MOST_LIKE_OWN, MOST_LIKE_OWN),
        "unlike_own_genes": (own - generic).clip(max=0),
        # Tandem repeats lack stops, and look coding to a chain that has learned them.
        "repeated": repeated,
        "repeated_coding": repeated * np.maximum(own, generic).clip(0, MOST_REPEATED_CODING) / 10,
        # In a genome that is packed with genes, a gap more likely holds one too.
        "density": np.full(len(own), 10 * (np.clip(density, *DENSITIES) - USUAL_DENSITY)),
        "same_strand": np.array([-1, 1, -1, 1]) @ balance / (2 * AROUND),
    }
