"""Starts that one sequence cannot show: where an ORF evolves as protein before any AUG.

Such a lead may follow an intron or a frameshift, and its start is then unknown. Or ribosomes
begin at a near-cognate codon, one base from AUG. That needs a strong context, which the
relatives keep, though they may use another such codon.
"""

from dataclasses import replace

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import A, G, word_code
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa.candidates import ATG, SHORTEST, Entries, Kind, find_entries
from genesuite.methods.ssa.phylo.evidence import NOTABLE, CodonEvidence
from genesuite.methods.ssa.phylo.relatives import Relatives
from genesuite.methods.ssa.strand_calls import Described, StrandCalls
from genesuite.signals.strand import Orfs, Strand

LEAD = 60  # bases that must code before the first AUG, to suggest an unknown start
# AAG and AGG are also one base from AUG, but ribosomes hardly use them.
NEAR_COGNATE = [word_code(codon) for codon in ("CTG", "GTG", "TTG", "ACG", "ATT", "ATA", "ATC")]
LEAST_SUPPORT = 2.0  # the log likelihood ratio of a lead from which such a codon is weighed
LEAST_KEPT = 0.5  # the share of the relatives that must be able to start there too
OWN_SHARE = 0.25  # of this row, beside the relatives, in the mean context
STATED = 0.5  # the probability, given the gene, from which such a codon is given as its start


def with_unknown_starts(strand: Strand, orfs: Orfs, evidence: CodonEvidence) -> Entries:
    """The usual entries, and an unknown start wherever an ORF codes well before its first AUG."""
    entries, last = find_entries(strand, orfs), orfs.end - 3
    first, sums = _first_plain_starts(orfs, entries), evidence.coding
    leads, starts = [], []
    for orf in np.flatnonzero(first - orfs.begin >= LEAD).tolist():
        begin = orfs.begin[orf]
        best = begin + 3 * sums.prefix[begin : orfs.end[orf] - SHORTEST + 1 : 3].argmin()
        support = min(sums(best, first[orf]), sums(best, last[orf]))
        if first[orf] - best >= LEAD and support > NOTABLE:
            leads.append(orf)
            starts.append(best)
    replaced = (entries.kind == Kind.UNKNOWN) & np.isin(entries.orf, leads)
    return _with_unknown(entries[~replaced], np.array(starts, dtype=np.int64), orfs)


def near_cognate_starts(
    strand: Strand, orfs: Orfs, entries: Entries, evidence: CodonEvidence
) -> Ints:
    """Their positions: before the first AUG, with a lead that codes, and kept in most rows."""
    positions = np.flatnonzero(np.isin(strand.codons, NEAR_COGNATE))
    positions = positions[orfs.containing(positions) >= 0]
    orf = orfs.containing(positions)
    first = _first_plain_starts(orfs, entries)[orf]
    # A lead under weak selection shows only in the stops that it avoids.
    support = np.maximum(
        evidence.coding(positions, first), evidence.pooled(evidence.no_stop)(positions, first)
    )
    is_long = orfs.end[orf] - positions >= SHORTEST
    positions = positions[(positions < first) & is_long & (support > LEAST_SUPPORT)]
    may_start = _contexts(evidence.relatives, positions)[0]
    return positions[evidence.relatives.mean(may_start, positions, 0.0) > LEAST_KEPT]


def with_near_cognates(entries: Entries, positions: Ints, orfs: Orfs) -> Entries:
    """To the single-sequence model they are unknown starts."""
    doubled = (entries.kind == Kind.UNKNOWN) & np.isin(entries.position, positions)
    return _with_unknown(entries[~doubled], positions, orfs)


def _with_unknown(entries: Entries, positions: Ints, orfs: Orfs) -> Entries:
    orf = np.append(entries.orf, orfs.containing(positions))
    position = np.append(entries.position, positions)
    kind = np.append(entries.kind, np.full(len(positions), Kind.UNKNOWN))
    return Entries(orf, position, kind)[np.lexsort((kind, position, orf))]


def _first_plain_starts(orfs: Orfs, entries: Entries) -> Ints:
    """[orf]: its first AUG or open edge, or else its last codon."""
    first, plain = orfs.end - 3, entries[entries.kind <= Kind.EDGE]
    np.minimum.at(first, plain.orf, plain.position)
    return first


def _contexts(relatives: Relatives, positions: Ints) -> tuple[Bools, Bools, Bools]:
    """[position, row]: a codon that may start; also a purine at -3; and also a G at +4."""
    bases = relatives.windows(positions, before=3, width=7)
    codons = 25 * bases[..., 3] + 5 * bases[..., 4] + bases[..., 5]
    may_start = np.isin(codons, [ATG, *NEAR_COGNATE])
    after_purine = may_start & ((bases[..., 0] == A) | (bases[..., 0] == G))
    return may_start, after_purine, after_purine & (bases[..., 6] == G)


def near_cognate_features(
    strand: Described, near_cognate: Bools, evidence: CodonEvidence, say: Floats
) -> Columns:
    """Columns of shape [entry], which are zero but at the `near_cognate` entries."""
    orfs, entries, relatives = strand.lattice.orfs, strand.lattice.entries, evidence.relatives
    orf, positions = entries.orf[near_cognate], entries.position[near_cognate]
    after_purine, in_full_context = (
        OWN_SHARE * has[:, relatives.row] + (1 - OWN_SHARE) * relatives.mean(has, positions, 0.0)
        for has in _contexts(relatives, positions)[1:]
    )
    features = {
        "near_cognate": np.ones(len(orf)),
        "near_cognate_purine": say[near_cognate] * after_purine,
        # The deeper the alignment, the less likely that all rows share a context by descent.
        "near_cognate_context": in_full_context**2 * np.log1p(2 * evidence.changes[positions]),
        "near_cognate_without_aug": (_first_plain_starts(orfs, entries) == orfs.end - 3)[orf],
        "earlier_near_cognates": np.log1p(np.arange(len(orf)) - orf.searchsorted(orf)),
        "near_cognate_nested": strand.entry_features["nested"][near_cognate],
    }
    columns: Columns = {name: np.zeros(len(entries)) for name in features}
    for name, values in features.items():
        columns[name][near_cognate] = values
    return columns


def with_stated_start(gene: Gene, calls: StrandCalls, near_cognate: Bools) -> Gene:
    """A gene becomes whole if it probably begins at a near-cognate codon.

    So does each longer protein that is made from it, by a frameshift or read-through.
    """
    if gene.known:
        return gene
    flags = tuple(flag for flag in gene.flags if flag != "start_unknown")
    if not gene.partial_start:  # an AUG is likelier than any one of the others
        return replace(gene, flags=flags)
    entries = calls.lattice.entries
    for entry in np.flatnonzero(near_cognate & (entries.position % calls.strand.size == gene.left)):
        share = float(calls.taken[entry] / calls.caller.probability[entries.orf[entry]])
        if share > STATED:
            share *= 1 - calls.model.other_starts
            whole = replace(gene, partial_start=False, start_probability=share, flags=flags)
            return whole.flagged("non_aug_start")
    return gene
