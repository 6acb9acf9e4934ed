"""Synonymous-site conservation along a row, and its ORFs that lie in other genes."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.overlap import Overlap
from genesuite.intervals import Track, window_sums
from genesuite.methods.ssa.phylo.lineages import Lineages
from genesuite.methods.ssa.phylo.relatives import START, STOP, Relatives
from genesuite.methods.ssa.phylo.selection import effects_of, slots_of
from genesuite.methods.ssa.phylo.substitution import Substitutions

WINDOW = 75  # bases
PSEUDOCOUNT = 2.0  # so that a window without chances reads 1
ENOUGH_SINGLE = 0.1  # of a row must code in one frame alone, or all of it sets the usual rate


@dataclass(frozen=True, eq=False)
class SilentChanges:
    """At each base, the changes that leave the longest gene over it as it was.

    The usual rate is that of bases where one gene codes alone. Outside genes, every change counts.
    """

    seen: Floats
    expected: Floats

    def track(self) -> Track:
        seen, expected = (window_sums(x, WINDOW // 2)[::3] for x in (self.seen, self.expected))
        edges = np.append(np.arange(0, len(self.seen), 3), len(self.seen))
        return Track(edges, (seen + PSEUDOCOUNT) / (expected + PSEUDOCOUNT))


def silent_changes(found: Annotation, lineages: Lineages) -> SilentChanges:
    """`lineages` are those of the forward strand."""
    size, at = lineages.size, lineages.changes.at
    slots = _slots_of_longest(found.genes, size)
    model = Substitutions.fit(lineages, effects_of(found.code), slots)
    seen = np.bincount(at, slots[at] & model.altered_slots() == 0, size).astype(float)
    expected = model.expected(model.rates(model.kinds)[1].sum(axis=2))
    in_one_frame = np.bitwise_count(slots_of(found.genes, 1, size)) == 1
    usual = in_one_frame | (in_one_frame.mean() <= ENOUGH_SINGLE)
    return SilentChanges(seen, expected * (seen[usual].sum() + 1) / (expected[usual].sum() + 1))


def _slots_of_longest(genes: tuple[Gene, ...], size: int) -> Ints:
    """For each base, its slot in the longest gene over it."""
    slots = np.zeros(size, dtype=np.int64)
    for gene in sorted(genes, key=lambda gene: gene.length):
        positions = gene.positions(size)
        slots[positions] = 1 << np.arange(len(positions)) % 3 + 3 * (gene.strand < 0)
    return slots


def overlaps_of(
    found: Annotation, silent: SilentChanges, relatives: dict[int, Relatives]
) -> tuple[Overlap, ...]:
    """The genes and candidates of which longer genes cover half or more, the likeliest first."""
    size, named = len(found.sequence), list(found.named_genes())
    host, host_slots = np.full(size, -1), _slots_of_longest(found.genes, size)
    for index in sorted(range(len(named)), key=lambda index: named[index][1].length):
        host[named[index][1].positions(size)] = index
    lengths = np.array([gene.length for _, gene in named] + [0])
    overlaps = []
    for name, gene in [*named, *((None, gene) for gene in found.candidates)]:
        own = own_codons(gene, size)
        place = np.arange(len(own)) % 3 + 3 * (gene.strand < 0)
        covered = (lengths[host[own]] > len(own)) & (host_slots[own] >> place & 1 == 0)
        if gene.known or 2 * covered.sum() < max(len(own), 1):
            continue
        along = own if gene.strand > 0 else size - 1 - own
        overlaps.append(
            Overlap(
                gene,
                name,
                named[int(np.bincount(host[own][covered]).argmax())][0],
                float(silent.seen[own[covered]].sum()),
                float(silent.expected[own[covered]].sum()),
                *_rows_with(gene, along, relatives[gene.strand]),
            )
        )
    return tuple(sorted(overlaps, key=lambda overlap: -(overlap.gene.probability or 0)))


def own_codons(gene: Gene, size: int) -> Ints:
    """The bases of the whole codons after the last frameshift, which no other gene has."""
    positions = gene.positions(size)
    if gene.frameshift:
        start, end = gene.parts[-1]
        positions = positions[max(0, len(positions) - (end - start) + gene.phases()[-1]) :]
    return positions[: len(positions) // 3 * 3]


def _rows_with(gene: Gene, along: Ints, relatives: Relatives) -> tuple[int, int, int | None]:
    """How many other rows span the gene, how many read nine tenths of it, and have its AUG."""
    codons = along[::3]
    present = relatives.witnesses(codons[[0, -1]]).all(axis=0)
    broken = relatives.have(STOP, codons[: len(codons) * 9 // 10]).any(axis=0)
    if len(gene.parts) == 1 or gene.frameshift:
        broken |= relatives.shifted(along[:1], along[:1] + len(along) - 3)[0]
    plain = not (gene.partial_start or gene.frameshift or "non_aug_start" in gene.flags)
    with_start = int((present & relatives.have(START, codons[:1])[0]).sum()) if plain else None
    return int(present.sum()), int((present & ~broken).sum()), with_start
