"""The rate of every change at every base of a row, under the genes that cover it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.phylo.history import N_WORDS
from genesuite.methods.ssa.phylo.lineages import Lineages
from genesuite.methods.ssa.phylo.selection import IN_SLOT, MIDDLE, NONSENSE, Effects

# Until there are changes to count, a transition is four times as likely as each transversion.
USUAL_RATES = np.array([0, 0.4, 1.6, 0.4])[np.arange(4)[:, None] ^ np.arange(4)]
PRIOR_CHANGES = 10  # at those rates, which are added to the changes seen


@dataclass(frozen=True, eq=False)
class Substitutions:
    """A change happens at its mutation rate times a selection factor for each coding frame."""

    lineages: Lineages
    effects: Effects
    kinds: Ints  # the sets of slots that occur
    kind: Ints  # [position]: which of them it has
    mutation: Floats  # [word, new base]

    @classmethod
    def fit(cls, lineages: Lineages, effects: Effects, slots: Ints) -> Self:
        """Fit the twelve mutation rates, which differ widely between viruses."""
        changes, chances = lineages.changes, lineages.chances
        kinds, kind = np.unique(slots, return_inverse=True)
        time = np.zeros((len(kinds), N_WORDS))
        _add_times(chances.key, chances.time, lineages.position, lineages.word, kind, time)
        by_word = np.einsum("kw,kwb->wb", time, _selection(effects, IN_SLOT[kinds]))
        seen = np.bincount(4 * MIDDLE[changes.before] + MIDDLE[changes.after], minlength=16)
        either_way = (seen.reshape(4, 4) + seen.reshape(4, 4).T) / 2  # time has no direction
        rates = (either_way + PRIOR_CHANGES * USUAL_RATES) / (
            np.eye(4)[MIDDLE].T @ by_word + PRIOR_CHANGES
        )
        return cls(lineages, effects, kinds, kind, rates[MIDDLE])

    def rates(self, slots: Ints) -> tuple[Floats, Floats]:
        """[..., word, new base] under each set of slots, and the same for silent changes alone."""
        rates = self.mutation * _selection(self.effects, IN_SLOT[slots])
        altered = np.tensordot(IN_SLOT[slots].astype(float), self.effects.alters, (-1, -1))
        return rates, rates * (altered == 0)

    def expected(self, table: Floats) -> Floats:
        """[position, ...]: rates given as [kind, word, ...], summed over all branches."""
        lineages, chances = self.lineages, self.lineages.chances
        flat = table.take(lineages.word, axis=1).reshape(len(self.kinds), N_WORDS, -1)
        totals = np.zeros((lineages.size, flat.shape[2]))
        _add_rates(chances.key, chances.time, lineages.position, self.kind, flat, totals)
        return totals.reshape(-1, *table.shape[2:])

    def altered_slots(self) -> Ints:
        """[change]: the set of slots in which it changes the amino acid."""
        changes = self.lineages.changes
        by_word = self.effects.alters @ (1 << np.arange(6))
        slots: Ints = by_word[changes.before, MIDDLE[changes.after]]
        return slots


def _selection(effects: Effects, slots: Bools) -> Floats:
    """[..., word, new base], for genes in these [..., slot]."""
    logs = effects.log_factor + np.log(NONSENSE) * effects.stops
    factors: Floats = np.exp(np.tensordot(slots.astype(float), logs, (-1, -1)))
    return factors


@kernel("void(i8[::1], f8[::1], i8[::1], i8[::1], i8[::1], f8[:, ::1])")
def _add_times(
    key: Ints, time: Floats, position: Ints, word: Ints, kind: Ints, totals: Floats
) -> None:
    for chance in range(len(key)):
        at = position[key[chance] // N_WORDS]
        if at >= 0:
            totals[kind[at], word[key[chance] % N_WORDS]] += time[chance]


@kernel("void(i8[::1], f8[::1], i8[::1], i8[::1], f8[:, :, ::1], f8[:, ::1])")
def _add_rates(
    key: Ints, time: Floats, position: Ints, kind: Ints, table: Floats, totals: Floats
) -> None:
    for chance in range(len(key)):
        at = position[key[chance] // N_WORDS]
        if at >= 0:
            for rate in range(table.shape[2]):
                totals[at, rate] += time[chance] * table[kind[at], key[chance] % N_WORDS, rate]
