"""The features of entries that only a model of format 1 weighs."""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.sequence import word_codes
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, say_of, tempered
from genesuite.methods.ssa.phylo.features import Measures
from genesuite.methods.ssa.phylo.relatives import NEAR_STOP, START, STOP, Relatives
from genesuite.methods.ssa.signals import slips_at
from genesuite.methods.ssa.strand_calls import Described


def entry_features(strand: Described, measures: Measures, evidence: CodonEvidence) -> Columns:
    """Columns of shape [entry]."""
    orfs, entries, relatives = strand.lattice.orfs, strand.lattice.entries, evidence.relatives
    start, kind = entries.position, entries.kind
    at_aug, slip, through = kind == Kind.AUG, kind == Kind.SLIP, kind == Kind.READTHROUGH
    lost = np.zeros(len(entries))
    lost[at_aug] = relatives.lacking(START, start[at_aug])
    lost[through] = relatives.lacking(STOP, start[through] - 3)
    lost[slip] = _lacking_slippery_site(relatives, start[slip])
    # Leaders align poorly, which is no reason to think that the gene began before them.
    leader = (kind == Kind.EDGE) > strand.entry_features.get("edge_of_piece", False)
    lost[leader] = 1 - measures.best_in_orf(at_aug * (1 - lost))[leader]
    stop_lost = relatives.lacking(NEAR_STOP, orfs.end - 3) * ~orfs.open_end
    open_frame = evidence.support(start, orfs.end[entries.orf] - 3, measures.open_until, trust=0)
    return {
        "open_frame": tempered(open_frame),
        "divergence": measures.say,
        "amino_acids": tempered(measures.best_in_orf(measures.amino_acids)),
        "synonymous": measures.silent_lack.clip(-1, 1),
        "start_lost": say_of(evidence.changes[start]) * lost,
        "stop_kept": -measures.say * stop_lost[entries.orf],
    }


def _lacking_slippery_site(relatives: Relatives, sites: Ints) -> Floats:
    before, width = 6, 10  # the heptamer, and the codon after it
    windows = relatives.windows(sites, before, width)
    codons = word_codes(windows.ravel(), 3).astype(np.int64).reshape(-1, width)
    slips = np.array([slips_at(own, before) for own in codons], dtype=bool)
    return relatives.mean(~slips.reshape(windows.shape[:2]), sites, 0.0)
