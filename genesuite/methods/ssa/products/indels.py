"""Two open frames that may be one gene, parted by a base that the assembly lost or gained.

Such a gene is flagged and not repaired: on intact genomes, repairs would do more harm than good.
"""

from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.features import genome_size
from genesuite.methods.ssa.products.proposals import (
    INDEL,
    Proposals,
    coding_score,
    covered,
    open_for,
)
from genesuite.methods.ssa.strand_calls import StrandCalls
from genesuite.methods.ssa.table import Block, FeatureTable, store
from genesuite.signals.strand import as_columns, orf_holding

SHORTEST_PIECE = 90  # bases that each frame must have to itself
LONG_PIECE = 600  # bases; beyond, a piece is surely coding, and its length says no more
LONG_GENE = 900  # bases
POSSIBLE_SLIP = 0.25  # the probability from which a frameshift is mostly joined
LONG_OVERLAP = 10.0  # stops that chance would have put in it; an indel leaves about two
SHORT_RUN, TYPICAL_RUN, LONGEST_RUN = 2.0, 4.0, 7  # of one base; others are no more telling
SCORE_PER_BASE = 4.0  # the codon score that one more base in a run makes up for
# The features of an entry that tell how well the surroundings of its AUG fit a start.
START_FIT = "kozak_3", "kozak_4", "augs_before", "augs_just_before", "upstream_motif", "after_gene"


class IndelFeatures(NamedTuple):
    bias: float
    genome_size: float
    circular: bool
    lost_base: bool
    first_is_gene: float
    second_is_gene: float
    both_are_genes: float
    both_by_gene_count: float
    first_open: float
    second_open: float
    both_open: float
    second_coding: float
    first_nested: float
    second_nested: float
    lead_open: float
    lead_by_gene_count: float
    lead_coding: float
    starts_within_first: bool
    second_start_is_sure: float
    second_start_fit: float
    overlap: float
    long_overlap: float
    switch_gain: float
    run_at_switch: float
    slips: float
    slip_stem: float


WIDTH = len(IndelFeatures._fields)


def propose(calls: StrandCalls) -> Proposals | None:
    """Each pair of ORFs of which the second opens before the first ends, and one is called.

    `start` and `leave` bound the first frame, and `resume` and `end` the second.
    """
    orfs, entries, caller = calls.lattice.orfs, calls.lattice.entries, calls.caller
    is_called = caller.probability > calls.model.called
    pairs = _pairs(
        orfs.begin, orfs.end, orfs.open_end, is_called, entries.orf, entries.position, calls.taken
    )
    if not pairs.size:
        return None
    of_entries, weights = calls.described.entry_features, calls.model.weights
    start_weights = {name: weights.get(name, 0.0) for name in START_FIT}
    matrix = _describe(
        calls.strand.bases,
        calls.strand.circular,
        genome_size(calls.strand),
        calls.context.gene_count,
        calls.context.chance_of_stop,
        calls.coded.prefix,
        calls.coding.prefix,
        calls.starts,
        calls.model.called,
        caller.by_kind,
        entries.position,
        of_entries["slip_stem"],
        of_entries.block_with(START_FIT[0]).weigh(start_weights),
        pairs,
    )
    return Proposals(
        INDEL,
        calls,
        start=pairs[0],
        leave=pairs[1],
        resume=pairs[2],
        end=pairs[3],
        group=np.arange(pairs.shape[1]),
        features=FeatureTable(Block(IndelFeatures._fields, matrix)),
        genes=lambda number: [],
    )


def are_late_slips(pairs: Proposals) -> Bools:
    """Whether a frameshift would join each pair although a long gene lies wholly before it.

    Viruses shift into a long frame from their first long gene: gag, ORF1a, a capsid or a protease.
    """
    calls = pairs.calls
    ends = [seed.end for seed in calls.context.seeds if seed.end - seed.start >= LONG_GENE]
    is_late = (pairs.start >= min(ends, default=np.inf)) & (not calls.strand.circular)
    late: Bools = is_late & (pairs.features["slips"] > POSSIBLE_SLIP)
    return late


@kernel("i8[:, ::1](i8[::1], i8[::1], b1[::1], b1[::1], i8[::1], i8[::1], f8[::1])")
def _pairs(
    begin: Ints,
    end: Ints,
    open_end: Bools,
    is_called: Bools,
    orf: Ints,
    position: Ints,
    taken: Floats,
) -> Ints:
    """[field, pair]: its four places, its two ORFs, and the second's likeliest entry or -1."""
    best, found = np.full(len(end), -1), []
    for entry in range(len(orf)):
        if best[orf[entry]] < 0 or taken[entry] > taken[best[orf[entry]]]:
            best[orf[entry]] = entry
    for first in range(len(end)):
        if best[first] < 0 or open_end[first]:
            continue
        start, leave = position[best[first]], end[first]
        for other_frame in (leave + 1, leave + 2):
            second, _ = orf_holding(begin, end, 0, other_frame)
            if (
                second >= 0
                and (is_called[first] or is_called[second])
                and start < begin[second] < leave
                and end[second] - leave >= SHORTEST_PIECE
            ):
                found.append(
                    (start, leave, begin[second], end[second], first, second, best[second])
                )
    return as_columns(found, 7)


def _switch(coding: Floats, bases: Bases, resume: int, leave: int) -> tuple[float, float]:
    """The most that codon scores gain if the frame changes within an overlap, and how well a run
    of one base, where sequencers err, goes with such a place."""
    gain, with_run, run, stop = 0.0, 0.0, 0, leave - 3
    for at in range(resume, leave):
        run = run + 1 if at > resume and bases[at] == bases[at - 1] else 1
        old, new = min(at + (stop - at) % 3, stop), at + (resume - at) % 3
        here = coding[max(stop + (resume - stop) % 3, new)] - coding[new]
        here -= coding[stop] - coding[old]
        gain = max(gain, here)
        with_run = max(with_run, min(run, LONGEST_RUN) + here / SCORE_PER_BASE)
    return gain, max(with_run - gain / SCORE_PER_BASE, SHORT_RUN) - TYPICAL_RUN


@kernel(
    "f8[:, ::1](u1[::1], b1, f8, f8, f8, f8[::1], f8[::1], f8[::1], f8, f8[:, ::1], i8[::1],"
    " f8[::1], f8[::1], i8[:, ::1])"
)
def _describe(
    bases: Bases,
    circular: bool,
    log_size: float,
    gene_count: float,
    chance: float,
    coded: Floats,
    coding: Floats,
    called_starts: Floats,
    called: float,
    by_kind: Floats,
    position: Ints,
    stems: Floats,
    start_fits: Floats,
    pairs: Ints,
) -> Floats:
    """`by_kind` is the probability of [ORF, kind of entry]; the three after it are by entry."""
    matrix = np.empty((WIDTH, pairs.shape[1]))
    for pair in range(pairs.shape[1]):
        start, leave, resume, end, first, second, entry = pairs[:, pair]
        entered, stem, start_fit = end, 0.0, 0.0
        if entry >= 0:
            entered, stem, start_fit = position[entry], stems[entry], start_fits[entry]
        first_is_gene, second_is_gene = by_kind[first].sum(), by_kind[second].sum()
        is_called, slip = second_is_gene > called, by_kind[second, Kind.SLIP]
        past = leave + (resume - leave) % 3  # the second frame's first codon after the first's stop
        own_start = max(entered, past)
        first_open = open_for(chance, min(resume - start, LONG_PIECE) / 3)
        second_open = open_for(chance, min(end - leave, LONG_PIECE) / 3)
        lead_open = open_for(chance, is_called * (own_start - past) / 3)
        overlap = (leave - resume) / 3 * chance
        gain, run = _switch(coding, bases, resume, leave)
        features = IndelFeatures(
            bias=1.0,
            genome_size=log_size,
            circular=circular,
            lost_base=(resume - leave) % 3 == 2,
            first_is_gene=first_is_gene,
            second_is_gene=second_is_gene,
            both_are_genes=first_is_gene * second_is_gene,
            both_by_gene_count=first_is_gene * second_is_gene * gene_count,
            first_open=first_open,
            second_open=second_open,
            both_open=min(first_open, second_open),
            second_coding=np.arcsinh(coding_score(coding, past, end)),
            first_nested=(first_is_gene <= called) * covered(coded, start, resume),
            second_nested=(coded[end] == coded[past]) * covered(coded, past, end),
            lead_open=lead_open,
            lead_by_gene_count=lead_open * gene_count,
            lead_coding=is_called * coding_score(coding, past, own_start),
            starts_within_first=is_called & (entered < leave),
            second_start_is_sure=called_starts[entered % len(called_starts)],
            second_start_fit=start_fit,
            overlap=np.log1p(overlap),
            long_overlap=min(overlap / LONG_OVERLAP, 1.0),
            switch_gain=np.arcsinh(gain),
            run_at_switch=run,
            slips=slip,
            slip_stem=slip * stem,
        )
        store(features, matrix, pair)
    return matrix
