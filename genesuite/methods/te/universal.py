"""The shipped classifier, which needs no species: protein profiles and structure, weighed."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from genesuite.arrays import Bases, Bools
from genesuite.methods.te import calls, ends, structure
from genesuite.methods.te.calls import Calls
from genesuite.methods.te.clues import SURE_BITS, Clues
from genesuite.methods.te.default import SHORTEST_CALL, TANDEM
from genesuite.methods.te.domains import ProteinProfiles, plain_frames, shipped_profiles
from genesuite.methods.te.examples import known_bases
from genesuite.methods.te.logistic import softmax
from genesuite.methods.te.network import Network
from genesuite.methods.te.taxonomy import (
    ALL_ORDERS,
    CLASS1,
    CLASS2,
    FIRST_ORDER,
    IN_CLASS,
    IN_ORDER,
    LABELS,
    LEAVES,
    ORDER_OF_LEAF,
)
from genesuite.parameters import packaged

USUAL_GC = 0.22, 0.72  # outside these shares, structure alone says nothing: chance mimics it
CLEAR_TIR = 10.0  # matching bases, from which inverted ends are named as a basis
CLEAR_FRAME = 5.0  # and log odds, from which an open frame is
TRACE_BITS = 24.0  # of a profile, without which no superfamily of these orders is named:
NAMED_BY_PROTEIN = "LTR", "LINE"  # their superfamilies look alike in all else


def nameable(profiles: ProteinProfiles) -> Bools:
    """[leaf]: the bare orders, the superfamilies that have profiles, and the usual SINEs."""
    without_protein = [leaf in (*ALL_ORDERS, "SINE/tRNA") for leaf in LEAVES]
    result: Bools = np.isin(range(len(LEAVES)), profiles.profiles.groups) | without_protein
    return result


@dataclass(frozen=True, eq=False)
class Universal:
    profiles: ProteinProfiles
    kinds: Network
    leaves: Network

    @classmethod
    def of(cls, profiles: ProteinProfiles, stored: Mapping[str, Any]) -> Self:
        networks = {
            name: Network(**{key: np.array(values) for key, values in stored[name].items()})
            for name in ("kinds", "leaves")
        }
        return cls(profiles, **networks)

    def classify(self, sequences: list[Bases], table: int = 1) -> Calls:
        """Those that are too long for one element are not searched."""
        frames = plain_frames(sequences, table)
        too_long = np.array([known_bases(bases) > calls.LONGEST for bases in sequences])
        domains = self.profiles.search(frames.hiding(too_long))
        return self.judge(Clues.of(sequences, frames, domains, table))

    def judge(self, clues: Clues) -> Calls:
        count, shape, by_order = len(clues.gc), clues.shape, clues.by_order()
        matched = (by_order >= SURE_BITS) @ IN_CLASS.T
        unusual = (clues.gc < USUAL_GC[0]) | (clues.gc > USUAL_GC[1])
        kinds = softmax(self.kinds.scores(clues.for_kinds()))
        seems_transposon = kinds[:, FIRST_ORDER:].sum(axis=1) > 0.5
        doubts = {
            calls.TOO_SHORT: shape.size < SHORTEST_CALL,
            calls.TOO_LONG: shape.size > calls.LONGEST,
            calls.TANDEM: (shape.repeated() > TANDEM) & ~matched.any(axis=1),
            calls.UNLIKE: unusual & ~matched.any(axis=1) & seems_transposon,
        }
        support = np.zeros((count, len(calls.GROUNDS), len(LABELS)), dtype=bool)
        support[:, calls.PROFILE, CLASS1:] = matched
        support[:, calls.TERMINAL_REPEAT, CLASS1] = shape.has_ltrs()
        support[:, calls.TERMINAL_REPEAT, CLASS2] = shape.signs[:, structure.TIR] >= CLEAR_TIR
        promoter, helitron = (clues.signals[:, x] > 0 for x in (ends.PROMOTER, ends.HELITRON_END))
        support[:, calls.ENDS, CLASS1] = promoter | (shape.signs[:, structure.TG_CA] > 0)
        support[:, calls.ENDS, CLASS2] = helitron
        support[:, calls.OPEN_FRAME] = clues.frames[:, :1] >= np.log1p(CLEAR_FRAME)
        scores = self.leaves.scores(clues.for_leaves(nameable(self.profiles)))
        leaves = calls.within(softmax(scores), IN_ORDER)
        alike = np.isin(list(ALL_ORDERS), NAMED_BY_PROTEIN) & (by_order < TRACE_BITS)
        leaves = np.where(alike[:, ORDER_OF_LEAF], np.isin(LEAVES, NAMED_BY_PROTEIN), leaves)
        blank = Calls(
            probabilities=np.empty(0),
            noncoding=np.empty(0),
            orders=np.empty(0),
            leaves=leaves,
            doubts=np.select(list(doubts.values()), list(doubts), calls.NONE),
            support=support,
            strand=clues.strand,
            log_odds=np.full((count, 2, len(LABELS)), np.nan),
            codes_like_host=np.ones(count, dtype=bool),
        )
        return blank.with_kinds(kinds)


@cache
def shipped_universal() -> Universal:
    return Universal.of(shipped_profiles(), packaged("genesuite.methods.te", "universal.json"))
