"""What the alignment says for or against each entry. Where nothing changed, all of it is zero."""

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.sequence import word_codes
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa.candidates import SHORTEST, Entries, Kind, find_entries
from genesuite.methods.ssa.phylo.evidence import CodonEvidence
from genesuite.methods.ssa.phylo.relatives import NEAR_STOP, START, STOP, Relatives
from genesuite.methods.ssa.signals import slips_at
from genesuite.methods.ssa.strand_calls import Described
from genesuite.signals.strand import FrameSums, Orfs, Strand

TELLING = 0.2  # changes per site at which the alignment has two thirds of its say
NOTABLE = 4.0  # a log likelihood ratio
FEW_CHANGES = 10  # are added to those seen and those expected, so that few say little
LEAD = 60  # bases that must code before the first AUG, to suggest another start


def tempered(log_ratio: Floats) -> Floats:
    """Linear near zero and logarithmic beyond, since the model of evolution is only rough."""
    return np.arcsinh(log_ratio / NOTABLE)


def say_of(changes_per_site: Floats) -> Floats:
    say: Floats = -np.expm1(-changes_per_site / TELLING)
    return say


def entries_with_conserved_leads(strand: Strand, orfs: Orfs, evidence: CodonEvidence) -> Entries:
    """The usual entries, and an unknown start wherever an ORF codes well before its first AUG."""
    entries = find_entries(strand, orfs)
    last = orfs.end - 3
    first, plain = last.copy(), entries[entries.kind <= Kind.EDGE]
    np.minimum.at(first, plain.orf, plain.position)
    sums = evidence.pooled(evidence.amino_acids + evidence.no_stop)
    found = []
    for orf in np.flatnonzero(first - orfs.begin >= LEAD).tolist():
        places = np.arange(orfs.begin[orf], orfs.end[orf] - SHORTEST + 1, 3)
        best = places[sums.prefix[places].argmin()]
        if (
            first[orf] - best >= LEAD
            and min(sums(best, first[orf]), sums(best, last[orf])) > NOTABLE
        ):
            found.append((orf, best, Kind.UNKNOWN))
    new = np.array(found, dtype=np.int64).reshape(-1, 3).T
    kept = entries[(entries.kind != Kind.UNKNOWN) | ~np.isin(entries.orf, new[0])]
    orf, position, kind = np.hstack([[kept.orf, kept.position, kept.kind], new])
    return Entries(orf, position, kind)[np.lexsort((kind, position, orf))]


def _lacking_slippery_site(relatives: Relatives, sites: Ints) -> Floats:
    before, width = 6, 10  # the heptamer, and the codon after it
    windows = relatives.windows(sites, before, width)
    codons = word_codes(windows.ravel(), 3).astype(np.int64).reshape(-1, width)
    slips = np.array([slips_at(own, before) for own in codons], dtype=bool)
    return relatives.mean(~slips.reshape(windows.shape[:2]), sites, 0.0)


def entry_features(single: Described, evidence: CodonEvidence) -> Columns:
    """Columns of shape [entry]."""
    orfs, entries, relatives = single.lattice.orfs, single.lattice.entries, evidence.relatives
    start, last, kind = entries.position, orfs.end[entries.orf] - 3, entries.kind

    def best_in_orf(values: Floats) -> Floats:
        best = np.full(len(orfs), -np.inf)
        np.maximum.at(best, entries.orf, values)
        return best[entries.orf]

    say = say_of(FrameSums(evidence.changes)(start, last) / ((last - start) / 3))
    tail = 3 * ((last - orfs.begin[entries.orf]) // 20).clip(max=20)
    open_frame, support = evidence.support(start, last, np.maximum(start, last - tail))
    silent, expected = (
        FrameSums(x)(start, last) for x in (evidence.silent, evidence.silent_expected)
    )
    lack = np.log((expected + FEW_CHANGES) / (silent + FEW_CHANGES))
    lost = np.zeros(len(entries))
    for way, signal, offset in (
        (Kind.AUG, START, 0),
        (Kind.READTHROUGH, STOP, -3),
    ):
        lost[kind == way] = relatives.lacking(signal, start[kind == way] + offset)
    lost[kind == Kind.SLIP] = _lacking_slippery_site(relatives, start[kind == Kind.SLIP])
    # Leaders align poorly, which is no reason to think that the gene began before them.
    leader = (kind == Kind.EDGE) > single.entry_features.get("edge_of_piece", False)
    lost[leader] = 1 - best_in_orf((kind == Kind.AUG) * (1 - lost))[leader]
    stop_kept = (1 - relatives.lacking(NEAR_STOP, orfs.end - 3))[entries.orf]
    return {
        "divergence": say,
        "unknown_start": say * (kind == Kind.UNKNOWN),
        "amino_acids": tempered(best_in_orf(evidence.pooled(evidence.amino_acids)(start, last))),
        "open_frame": tempered(open_frame),
        "synonymous": lack.clip(-1, 1),
        "synonymous_surely": tempered(np.maximum(lack, 0) * (expected - silent) / 2),
        "best_start": tempered(support - best_in_orf(support)),
        "start_lost": say_of(evidence.changes[start]) * lost,
        "stop_of_its_own": (kind == Kind.READTHROUGH) * lost**2,
        "stop_kept": say * (stop_kept - 1) * ~orfs.open_end[entries.orf],
    }
