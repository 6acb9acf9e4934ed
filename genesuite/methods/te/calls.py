"""Either method's probabilities for a set of sequences, and the labels that they give."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.methods.te.taxonomy import (
    ALL_ORDERS,
    CLASS1,
    CLASS_OF_KIND,
    CLASSES,
    FIRST_ORDER,
    GENE,
    IN_CLASS,
    IN_ORDER,
    LABELS,
    LEAVES,
    NONCODING,
)

THRESHOLD = 0.8  # the probability that a call needs, unless the user sets another
LEAST_SHARE = 0.5  # of its class that an order needs, or of that a superfamily, at any threshold
LONGEST = 50_000  # bases; longer than any transposon
CLEAR_STRAND = 3.0  # log odds by which one strand must lead to be named
# Why a sequence cannot be judged, whatever its probabilities.
DOUBTS = ("", "too_short", "too_long", "tandem_repeat", "unlike_any_class")
NONE, TOO_SHORT, TOO_LONG, TANDEM, UNLIKE = range(len(DOUBTS))
# What a call may rest on. Tables name each a basis.
GROUNDS = (
    "profile",
    "terminal_repeat",
    "ends",
    "open_frame",
    "relative",
    "hit",
    "copies",
    "composition",
)
PROFILE, TERMINAL_REPEAT, ENDS, OPEN_FRAME, RELATIVE, HIT, COPIES, COMPOSITION = range(len(GROUNDS))
LEAST_PROBABILITY = 1e-6  # that one kind of evidence leaves, so that another can outweigh it
TINY = 1e-300  # keeps a sum of probabilities from being zero


@dataclass(frozen=True, eq=False)
class Calls:
    probabilities: Floats  # [sequence, class], given that it is not the host's non-coding DNA
    noncoding: Floats  # the probability that it is
    orders: Floats  # [sequence, order], given its class; zero where the model cannot tell
    leaves: Floats  # [sequence, leaf], given its order; likewise
    doubts: Ints
    support: Bools  # [sequence, basis, class]: whether that speaks for the class
    strand: Ints  # that codes: 1, -1, or 0 if it is not clear
    # By a species' model:
    log_odds: Floats  # [sequence, strand, class]: its HMMs against random bases; NaN without one
    codes_like_host: Bools

    @classmethod
    def of_composition(
        cls,
        *,
        probabilities: Floats,
        log_odds: Floats,
        doubts: Ints,
        orders: Floats,
        codes_like_host: Bools,
    ) -> Self:
        """The calls of a species' model alone."""
        count = len(probabilities)
        own = log_odds[np.arange(count), :, probabilities.argmax(axis=1)]
        lead = own[:, 0] - own[:, 1]
        support = np.zeros((count, len(GROUNDS), len(LABELS)), dtype=bool)
        support[:, COMPOSITION] = True
        return cls(
            probabilities=probabilities,
            noncoding=np.zeros(count),
            orders=orders,
            leaves=np.zeros((count, len(LEAVES))),
            doubts=doubts,
            support=support,
            strand=np.sign(lead).astype(np.int64) * (abs(lead) > CLEAR_STRAND),
            log_odds=log_odds,
            codes_like_host=codes_like_host,
        )

    @classmethod
    def together(cls, parts: list[Self]) -> Self:
        return cls(*(np.concatenate([getattr(p, f.name) for p in parts]) for f in fields(cls)))

    def take(self, places: Ints) -> Self:
        return type(self)(*(getattr(self, field.name)[places] for field in fields(self)))

    @property
    def best(self) -> Ints:
        result: Ints = self.probabilities.argmax(axis=1)
        return result

    @property
    def transposon(self) -> Floats:
        """The probability of either class."""
        result: Floats = (1 - self.probabilities[:, GENE]) * (1 - self.noncoding)
        return result

    def kinds(self) -> Floats:
        """[sequence, kind]."""
        kinds = self.probabilities[:, CLASS_OF_KIND] * (1 - self.noncoding[:, None])
        kinds[:, NONCODING] = self.noncoding
        kinds[:, FIRST_ORDER:] *= self.orders
        return kinds

    def with_kinds(self, odds: Floats) -> Self:
        """With the probabilities of the kinds in these proportions."""
        odds = np.maximum(odds, TINY)
        in_class = np.equal.outer(CLASS_OF_KIND, CLASSES)
        in_class[NONCODING] = False
        classes = odds @ in_class
        return replace(
            self,
            probabilities=classes / classes.sum(axis=1, keepdims=True),
            noncoding=odds[:, NONCODING] / odds.sum(axis=1),
            orders=given_class(odds[:, FIRST_ORDER:]),
        )

    def supported(self, basis: int, classes: Bools) -> Self:
        """With this basis also speaking for classes[sequence, class]."""
        support = self.support.copy()
        support[:, basis] |= classes
        return replace(self, support=support)

    def called(self, threshold: float) -> Bools:
        return np.array([not note for note in self.notes(threshold)], dtype=bool)

    def notes(self, threshold: float) -> list[str]:
        """Why each sequence gets no label. Host DNA that does not code may be no gene at all."""
        transposon, is_gene = self.transposon, self.best == GENE
        side = np.where(is_gene, 1 - transposon - self.noncoding, transposon)
        sure = np.minimum(self.probabilities.max(axis=1), side) >= threshold
        plain = np.where(sure, is_gene & ~self.codes_like_host, 1 - transposon >= threshold)
        return [
            DOUBTS[doubt] or ("host_like_but_not_coding" if host else "" if ok else "unsure")
            for doubt, ok, host in zip(self.doubts, sure, plain, strict=True)
        ]

    def labels(self, threshold: float) -> list[str]:
        pairs = zip(self.best, self.called(threshold), strict=True)
        return [LABELS[best] if called else "unknown" for best, called in pairs]

    def order_names(self, threshold: float) -> list[str | None]:
        """The order of each called transposon, where that too reaches the threshold."""
        names = list(ALL_ORDERS)
        own = IN_CLASS[np.where(self.best == CLASS1, 0, 1)] * self.orders
        sure = (
            self.called(threshold)
            & (self.best != GENE)
            & (own.max(axis=1) >= max(threshold, LEAST_SHARE))
        )
        return [names[n] if ok else None for n, ok in zip(own.argmax(axis=1), sure, strict=True)]

    def classifications(self, threshold: float) -> list[str]:
        """The most exact label that is sure enough."""
        least, members = max(threshold, LEAST_SHARE), dict(zip(ALL_ORDERS, IN_ORDER, strict=True))
        labels, transposon, names = self.labels(threshold), self.transposon, []
        for n, order in enumerate(self.order_names(threshold)):
            if order:
                shares = self.leaves[n] * members[order]
                names.append(LEAVES[shares.argmax()] if shares.max() >= least else order)
            elif labels[n] != "unknown":
                names.append("gene" if labels[n] == "gene" else "TE")
            elif self.doubts[n]:
                names.append("Unknown")
            elif transposon[n] >= threshold:
                names.append("TE")
            else:
                names.append("noncoding" if self.noncoding[n] >= threshold else "Unknown")
        return names

    def grounds(self) -> list[str]:
        """What speaks for each sequence's likeliest class."""
        own = self.support[np.arange(len(self.best)), :, self.best].tolist()
        return [",".join(x for x, on in zip(GROUNDS, row, strict=True) if on) for row in own]


def given_class(orders: Floats) -> Floats:
    """Scale the orders of each class to sum to one."""
    return within(orders, IN_CLASS)


def within(odds: Floats, groups: Bools) -> Floats:
    """Scale odds[row, member] so that each of groups[group, member] sums to one."""
    result: Floats = odds / np.maximum(odds @ groups.T @ groups, TINY)
    return result
