"""The chain of ssa-annotate as examples for `crf.fit`: free, and held to the reference genes."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from genesuite import hmm
from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.events import EventKind
from genesuite.genes.gene import Gene, along
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa import features
from genesuite.methods.ssa.candidates import SUBSTANTIAL, Entries, Kind, locate
from genesuite.methods.ssa.chain import Chain
from genesuite.methods.ssa.lattice import Lattice, lay_out
from genesuite.methods.ssa.model import Weights
from genesuite.methods.ssa.strand_calls import Described
from training import crf

HOPELESS = 1e-3  # a wrong entry of lower probability adds nothing to the fit but time
SHORTEST_PART = 60  # bases of a reference CDS that make an ORF count as coding
SAME_SITE = 12  # bases by which a record may misplace its frameshift
POLYMERASE = 900  # bases; see `label`


@dataclass(frozen=True, eq=False)
class Labelled:
    """One strand or several in a row. Arrays and columns are by step."""

    share: float
    free: Chain
    held: Chain
    allowed: Bools
    entry_offsets: Floats  # -inf at steps without an entry
    state_offsets: Floats
    entry_features: Columns
    state_features: Columns

    def example(self) -> crf.Example:
        def over(chain: Chain, allowed: Bools | bool) -> crf.Sum:
            def total(scores: list[Floats]) -> tuple[float, list[Floats]]:
                states = scores[1] if self.state_features else self.state_offsets
                found = chain.posterior(np.where(allowed, scores[0], -np.inf), states)
                return found.log_weight, [found.entries, found.states][: len(scores)]

            return total

        blocks = 1 + bool(self.state_features)
        return crf.Example(
            free=over(self.free, True),
            held=over(self.held, self.allowed),
            features=[self.entry_features, self.state_features][:blocks],
            offsets=[self.entry_offsets, self.state_offsets][:blocks],
            share=self.share,
        )


def labelled(lattice: Lattice, right: Bools, needed: Ints, share: float) -> Labelled:
    """As yet without features. `right` is by entry, and `needed` lists ORFs."""
    allowed = lattice.by_step(right.astype(float), 0) > 0
    return Labelled(
        share,
        free=lattice.chain,
        held=held_to(lattice, allowed, needed),
        allowed=allowed,
        entry_offsets=lattice.by_step(np.zeros(len(right)), -np.inf),
        state_offsets=np.zeros((len(allowed), 8)),
        entry_features={},
        state_features={},
    )


def by_step(lattice: Lattice, columns: Columns) -> Columns:
    return {name: lattice.by_step(values.astype(float), 0) for name, values in columns.items()}


def labelled_strand(
    strand: Described, genes: Iterable[Gene], share: float, rough: Weights
) -> Labelled | None:
    """Without the entries that rough weights show to be hopeless; None if that leaves none."""
    lattice = strand.lattice
    right, needed = label(lattice, along(genes, lattice.strand.sign, lattice.strand.size))
    kept = right | (strand.posterior(rough).entries[lattice.entry_step] > HOPELESS)
    if not kept.any():
        return None
    fewer, orfs = only(lattice, kept)
    whole = replace(
        labelled(fewer, right[kept], orfs.searchsorted(needed), share),
        entry_features=by_step(fewer, {k: x[kept] for k, x in strand.entry_features.items()}),
        state_features=dict(features.state_features(fewer, strand.context)),
    )
    return cut_open(whole, fewer)


def cut_open(ring: Labelled, lattice: Lattice) -> Labelled:
    """Begin a circle at a step that no gene can cover, if there is one: one pass then sums it."""
    steps = np.arange(len(ring.allowed))
    first, last = lattice.entry_step, lattice.end_step[lattice.entries.orf]
    covered = ((steps[:, None] - first - 1) % len(steps) <= (last - first - 1) % len(steps)).any(1)
    if len(ring.free.ends) == 1 or covered.all():
        return ring
    order = np.roll(steps, -covered.argmin())
    # Frames are counted from the origin, so those of the steps that now lie before it turn.
    turn = np.where(order >= order[0], lattice.strand.size % 3, 0)
    states = np.arange(8) << turn[:, None]
    former_states = states & 7 | states >> 3

    def chain(old: Chain) -> Chain:
        return Chain(old.event[order], (old.frame[order] - turn) % 3)

    return Labelled(
        ring.share,
        free=chain(ring.free),
        held=chain(ring.held),
        allowed=ring.allowed[order],
        entry_offsets=ring.entry_offsets[order],
        state_offsets=ring.state_offsets[order[:, None], former_states],
        entry_features={name: x[order] for name, x in ring.entry_features.items()},
        state_features={
            name: x[order[:, None], former_states] for name, x in ring.state_features.items()
        },
    )


def only(lattice: Lattice, kept: Bools) -> tuple[Lattice, Ints]:
    """The lattice of these entries alone, and the former numbers of its ORFs."""
    entries = lattice.entries[kept]
    read_through = entries.position[entries.kind == Kind.READTHROUGH] - 3
    orfs = np.union1d(entries.orf, locate(lattice.strand, lattice.orfs, read_through)[0])
    entries = Entries(orfs.searchsorted(entries.orf), entries.position, entries.kind)
    nothing_known = np.zeros(lattice.strand.size, dtype=np.int64)
    return lay_out(lattice.strand, lattice.orfs[orfs], entries, nothing_known), orfs


def held_to(lattice: Lattice, allowed: Bools, needed: Ints) -> Chain:
    """The chain on which the needed ORFs are genes, as far as the allowed entries reach them."""
    reachable = [s for s in lattice.end_step[needed] if _reachable(lattice.chain, allowed, s)]
    return lattice.chain.requiring(np.array(reachable, dtype=int))


def _reachable(chain: Chain, allowed: Bools, step: int) -> bool:
    """False for a frameshift whose first part is no candidate, as in a fragment."""
    try:
        scores = np.where(allowed, 0, -np.inf), np.zeros((len(allowed), 8))
        chain.requiring(np.array([step])).posterior(*scores)
    except hmm.NoPathError:
        return False
    return True


def label(lattice: Lattice, genes: list[Gene]) -> tuple[Bools, Ints]:
    """The entries that agree with the reference, and the ORFs that must be genes.

    An ORF that codes in a way the chain lacks (an exon, a start other than AUG) is left free:
    it is neither needed nor counted as wrong.
    """
    strand, orfs, entries = lattice.strand, lattice.orfs, lattice.entries
    right, free = np.zeros((2, len(entries)), dtype=bool)
    for gene in genes if len(entries) else []:
        spliced = len(gene.parts) > 1 and not gene.frameshift
        for index, ((start, end), phase) in enumerate(zip(gene.parts, gene.phases(), strict=True)):
            codons = np.arange(start + phase, end - 2, 3) + strand.turn.start
            within, codons = locate(strand, orfs, codons)
            for orf in np.unique(within[within >= 0]):
                first, length = codons[within == orf][0], 3 * (within == orf).sum()
                mine, here = entries.orf == orf, entries.position == first
                if length < SHORTEST_PART or (spliced and (index == 0 or length < SUBSTANTIAL)):
                    continue
                if orf != within[0] and first == orfs.begin[orf]:
                    match = entries.kind == Kind.READTHROUGH
                elif index > 0 and gene.events_of(EventKind.EDITING):
                    match = np.zeros(len(entries), dtype=bool)
                elif index > 0:
                    match = (entries.kind == Kind.SLIP) & (
                        abs(entries.position - first) < SAME_SITE
                    )
                else:
                    match = here & (entries.kind == (Kind.EDGE if gene.partial_start else Kind.AUG))
                # Older records begin pol at some codon, though a ribosome slips into it.
                if (
                    not (mine & match).any()
                    and index == 0
                    and (gene.partial_start or length >= POLYMERASE)
                ):
                    match = entries.kind != Kind.AUG
                if (mine & match).any() and not spliced:
                    right |= mine & match
                else:
                    free |= mine
    needed = np.unique(entries.orf[right])
    return right | (free & ~np.isin(entries.orf, needed)), needed


def joined(strands: Iterable[Labelled]) -> list[Labelled]:
    """Chains that begin and end non-coding can run as one, if they have one share."""
    groups = defaultdict(list)
    for number, strand in enumerate(strands):
        groups[strand.share, number if len(strand.free.ends) > 1 else None].append(strand)

    def chain(chains: list[Chain]) -> Chain:
        events, frames = zip(*((c.event, c.frame) for c in chains), strict=True)
        return Chain(np.concatenate(events), np.concatenate(frames), chains[0].ends)

    return [
        Labelled(
            share,
            free=chain([strand.free for strand in group]),
            held=chain([strand.held for strand in group]),
            allowed=np.concatenate([strand.allowed for strand in group]),
            entry_offsets=np.concatenate([strand.entry_offsets for strand in group]),
            state_offsets=np.concatenate([strand.state_offsets for strand in group]),
            entry_features=stacked([strand.entry_features for strand in group]),
            state_features=stacked([strand.state_features for strand in group]),
        )
        for (share, _), group in groups.items()
    ]


def stacked(blocks: list[Columns]) -> Columns:
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
