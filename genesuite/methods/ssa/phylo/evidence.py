"""What the changes on the tree say about each codon of one strand of a row.

Each frame is set against the genes that the single sequence already shows: with that frame
added to them, and without it. The likelihood is of *which* change happened, given that one
happened on that branch within a codon of it. Slow and fast regions and lineages then weigh
alike, and mere conservation is no sign of a gene.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.intervals import window_sums
from genesuite.methods.ssa.phylo.history import Places, Words
from genesuite.methods.ssa.phylo.lineages import Lineages, allowing_loss
from genesuite.methods.ssa.phylo.relatives import Relatives
from genesuite.methods.ssa.phylo.selection import MIDDLE, NONSENSE, Effects
from genesuite.methods.ssa.phylo.substitution import Substitutions
from genesuite.signals.strand import FrameSums

NEARBY = 45  # bases on each side over which changes per site are averaged
SATURATED = 4.0  # beyond this many changes, a site mostly repeats itself
FRAMESHIFT = -3.0  # log ratio for a row whose frame is broken; it may be the aligner's doing
AMINO_ACID_TRUST = 0.5  # the changes of one site are not independent
MOST_CELLS = 5_000_000  # stretches times nodes that are held at once
WITHOUT_PLACE = ~(1 << np.arange(3))  # [codon position]: all slots but that one
TELLING = 0.2  # changes per site at which the alignment has two thirds of its say
NOTABLE = 4.0  # a log likelihood ratio


def tempered(log_ratio: Floats) -> Floats:
    """Linear near zero and logarithmic beyond, since the model of evolution is only rough."""
    return np.arcsinh(log_ratio / NOTABLE)


def say_of(changes_per_site: Floats) -> Floats:
    """How much an alignment that has changed so much has to say, from 0 to 1."""
    say: Floats = -np.expm1(-changes_per_site / TELLING)
    return say


@dataclass(frozen=True, eq=False)
class CodonEvidence:
    lineages: Lineages
    relatives: Relatives
    # Log likelihood ratios, as [change, codon position]:
    amino_acids: Floats  # for what it does to this frame's protein and to its hosts'
    no_stop: Floats  # for making no stop in this frame, or one
    # And for the codon that begins at each position:
    changes: Floats  # per site, nearby
    silent: Floats  # changes that the other genes over it do not notice
    silent_expected: Floats

    def pooled(self, values: Floats) -> FrameSums:
        return FrameSums(self.lineages.by_codon(values))

    @cached_property
    def coding(self) -> FrameSums:
        """Sums both log ratios over all branches, as if no lineage could lose a gene."""
        return self.pooled(self.amino_acids + self.no_stop)

    def say(self, begin: Ints, end: Ints) -> Floats:
        """`say_of` each stretch, which counts as one codon at least."""
        codons = np.maximum((end - begin) // 3, 1)
        last = np.minimum(begin + 3 * codons, len(self.changes))
        return say_of(FrameSums(self.changes)(begin, last) / codons)

    def support(
        self, begin: Ints, end: Ints, open_until: Ints, trust: float = AMINO_ACID_TRUST
    ) -> Floats:
        """Log ratios for stretches that code in this row and in the lineages that kept them.

        Stops count up to `open_until`, as relatives often end a gene a little earlier. `trust`
        weighs the changes of amino acid beside the stops and frameshifts.
        """
        tree = self.lineages.tree
        if len(begin) > 1 and len(begin) * len(tree) > MOST_CELLS:
            halves = zip(*(np.array_split(x, 2) for x in (begin, end, open_until)), strict=True)
            return np.concatenate([self.support(a, b, c, trust) for a, b, c in halves])
        ratios = self.lineages.by_branch(self.no_stop, begin, open_until)
        ratios[: tree.n_rows] += FRAMESHIFT * self.relatives.shifted(begin, end).T
        ratios += trust * self.lineages.by_branch(self.amino_acids, begin, end)
        return allowing_loss(tree, ratios)


def weigh_codons(
    lineages: Lineages, relatives: Relatives, slots: Ints, effects: Effects
) -> CodonEvidence:
    changes, size = lineages.changes, lineages.size
    model = Substitutions.fit(lineages, effects, slots)
    by_site = model.expected(_rate_table(model))  # [position, codon position, rate]
    by_codon = _summed_by_codon(by_site[..., :3])
    nearby = by_codon + np.roll(by_codon, 3, axis=0) + np.roll(by_codon, -3, axis=0) + 1e-9
    sense, selected, nonsense = nearby.T
    counts = np.bincount(changes.at, minlength=size).astype(float)
    density = window_sums(counts, NEARBY) / window_sums(np.ones(size), NEARBY)
    amino_acids, no_stop = _weigh_changes(
        changes.at,
        changes.before,
        changes.after,
        1 / (1 + density / SATURATED),
        np.log(selected / sense),
        np.log1p(nonsense / sense).clip(max=1),
        effects.log_factor,
        effects.is_stop,
        effects.stops,
    )

    hosts = slots[:, None] & WITHOUT_PLACE
    silent = _unnoticed(changes.at, model.altered_slots(), hosts)
    silent = np.tile(_summed_by_codon(silent), lineages.copies)
    expected = np.tile(_summed_by_codon((hosts > 0) * by_site[..., 3]), lineages.copies)
    expected *= (silent.sum() + 1) / (expected.sum() + 1)
    density = np.tile(density, lineages.copies)
    return CodonEvidence(lineages, relatives, amino_acids, no_stop, density, silent, expected)


@kernel(
    "f8[:, :, ::1](i4[::1], u2[::1], u2[::1], f8[::1], f8[::1], f8[::1], f8[:, :, ::1], "
    "b1[:, ::1], b1[:, :, ::1])"
)
def _weigh_changes(
    at: Places,
    before: Words,
    after: Words,
    weight: Floats,
    usual_factor: Floats,
    stop_avoided: Floats,
    log_factor: Floats,
    is_stop: Bools,
    stops: Bools,
) -> Floats:
    """[amino acids or no stop, change, codon position]. `weight` is by base; the two logs after
    it are by codon, and the last three are `Effects`."""
    ratios = np.zeros((2, len(at), 3))
    for change in range(len(at)):
        old, new, own_weight = before[change], after[change], weight[at[change]]
        # Where a codon changed twice on a branch, this change may have come first or last.
        for place in range(3):
            first, last = (old, MIDDLE[new], place), (new, MIDDLE[old], place)
            codon = at[change] - place
            if is_stop[old, place]:
                continue
            if is_stop[new, place]:
                ratios[1, change, place] = np.log(NONSENSE)
                continue
            ratios[1, change, place] = own_weight * stop_avoided[codon]
            if not (stops[first] or stops[last]):
                factor = (log_factor[first] + log_factor[last]) / 2
                ratios[0, change, place] = own_weight * (factor - usual_factor[codon])
    return ratios


@kernel("f8[:, ::1](i4[::1], i8[::1], i8[:, ::1])")
def _unnoticed(at: Places, altered: Ints, hosts: Ints) -> Floats:
    """[position, codon position]: the changes within other genes that alter none of them."""
    counts = np.zeros(hosts.shape)
    for change in range(len(at)):
        for place in range(3):
            slots = hosts[at[change], place]
            counts[at[change], place] += (slots > 0) & (slots & altered[change] == 0)
    return counts


def _rate_table(model: Substitutions) -> Floats:
    """[kind, word, codon position, rate], under the other genes.

    The rates are of changes to sense codons, of the same under this frame's selection too, of
    changes to stops, and of changes that the other genes do not notice.
    """
    rates, silent = model.rates(model.kinds[:, None] & WITHOUT_PLACE)
    stops, factor = model.effects.stops[..., :3], np.exp(model.effects.log_factor[..., :3])
    shares = np.stack([~stops, ~stops * factor, stops], axis=-1)
    table = np.einsum("kpwb,wbpr->kwpr", rates, shares)
    return np.concatenate([table, silent.sum(axis=3).swapaxes(1, 2)[..., None]], axis=3)


def _summed_by_codon(by_site: Floats) -> Floats:
    """From [position, codon position, ...] to the sum for the codon that begins at each."""
    total: Floats = by_site[:, 0] + np.roll(by_site[:, 1], -1, 0) + np.roll(by_site[:, 2], -2, 0)
    return total
