"""What the default's layer sees of a sequence: likelihood ratios, structure and k-mers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats
from genesuite.methods.te import composition as models
from genesuite.methods.te import structure
from genesuite.methods.te.examples import joined
from genesuite.methods.te.scan import Bank
from genesuite.methods.te.words import mirror, shortened

N_KMERS = 2 + 10 + 32 + 136  # words of 1 to 4 bases, each with its reverse complement
N_GENERAL = 38  # the features before the k-mers, whose meaning is the same in every species
N_ORDER = N_GENERAL + 4


@dataclass(frozen=True, eq=False)
class Measures:
    log_odds: Floats  # [sequence, strand, model of the bank]
    signs: Floats  # [sequence, sign of structure]
    words: Floats  # [sequence, 4-base word]

    @classmethod
    def of(cls, sequences: list[Bases], bank: Bank, stops: Bools) -> Self:
        bases, cuts = joined(sequences)
        return cls(bank.log_odds(bases, cuts, True), *structure.measure(bases, cuts, stops))

    @property
    def size(self) -> Floats:
        return np.maximum(self.signs[:, structure.KNOWN], 1)

    def by_model(self) -> Floats:
        result: Floats = np.logaddexp(self.log_odds[:, 0], self.log_odds[:, 1]) - np.log(2)
        return result

    def by_class(self) -> Floats:
        """[sequence, strand, class]: each class is an even mixture of its models."""
        mixed = [
            np.logaddexp.reduce(self.log_odds[..., own], axis=-1) - np.log(len(own))
            for own in models.OF_CLASS
        ]
        return np.stack(mixed, axis=-1)

    def gene_coding(self) -> Floats:
        """The log odds of a host gene against the host's non-coding DNA."""
        scores = self.by_model()
        return scores[:, models.HOST] - scores[:, models.HOST_PLAIN]

    def likeness(self) -> Floats:
        """How much better the best model does than the sequence's own base frequencies."""
        own = shortened(self.words + self.words[:, mirror(4)], 1)
        own = (own + own[:, ::-1]) / 2 + 0.5
        shares = own / own.sum(axis=1, keepdims=True)
        plain = self.size * (shares * np.log(4 * shares)).sum(axis=1)
        result: Floats = (self.by_model().max(axis=1) - plain) / np.sqrt(self.size)
        return result

    def repeated(self) -> Floats:
        return self.signs[:, structure.REPEATED] / np.maximum(self.size - structure.WORD, 1)

    def has_ltrs(self) -> Bools:
        """Whether the sequence ends as it begins, and holds few other repeats."""
        far, overlaps, every = self.signs.T[
            [structure.FAR_REPEATED, structure.FAR_OVERLAP, structure.REPEATED]
        ]
        result: Bools = (far >= 50) & (far * far > 0.4 * overlaps) & (far > 0.4 * every)
        return result

    def kmers(self) -> Floats:
        """Square roots of frequencies, which have about the same noise for all words."""
        both = self.words + self.words[:, mirror(4)]
        both /= np.maximum(both.sum(axis=1, keepdims=True), 1)
        columns = []
        for length in range(1, 5):
            shares, other = shortened(both, length), mirror(length)
            columns.append((shares + shares[:, other])[:, np.arange(4**length) <= other] / 2)
        return np.sqrt(np.hstack(columns))

    def general(self) -> Floats:
        gene, class1, class2 = np.logaddexp.reduce(self.by_class(), axis=1).T - np.log(2)
        host, plain1, plain2 = self.by_model()[:, models.HOST_PLAIN : models.PLAIN2 + 1].T
        between = [class1 - gene, class2 - gene, class1 - class2]
        coding = [gene - host, class1 - plain1, class2 - plain2]
        ratios = self._squashed([*between, *coding, plain1 - host, plain2 - host, plain1 - plain2])
        # The classes' ratios mean more in coding sequence than elsewhere.
        codes = np.tanh(np.maximum(np.logaddexp.reduce(coding), 0) / 10)[:, None]
        return np.hstack([ratios, codes, codes * ratios[:, :3], self._structure()])

    def for_classes(self, usual_kmers: Floats) -> Floats:
        trust = self.size / (self.size + 1000)  # a short sequence's k-mers are mostly noise
        return np.hstack([self.general(), (self.kmers() - usual_kmers) * trust[:, None]])

    def for_orders(self) -> Floats:
        ltr, non_ltr, dna, rolling = self.by_model()[:, models.LTR :].T
        return np.hstack([self.general(), self._squashed([ltr - non_ltr, dna - rolling])])

    def _squashed(self, ratios: list[Floats]) -> Floats:
        """Each ratio as a total and for each base, both bounded: they are far too sure."""
        table = np.column_stack(ratios)
        return np.hstack([np.arcsinh(table / 3), np.tanh(30 * table / (self.size[:, None] + 100))])

    def _structure(self) -> Floats:
        signs, size = self.signs.T, self.size
        length, orf = np.log(size), np.log(signs[structure.LONGEST_ORF] + 30)
        return np.column_stack(
            [
                length,
                *(np.maximum(length - np.log(knee), 0) for knee in (400, 1100)),
                np.clip(length, np.log(300), np.log(500)),
                orf,
                np.maximum(orf - np.log(1100), 0),
                signs[structure.LONGEST_ORF] / size,
                signs[structure.ORF_BASES] / size,
                np.sqrt(signs[structure.REPEATED] / size),
                np.sqrt(signs[structure.INVERTED] / size),
                np.log1p(np.maximum(signs[structure.FAR_REPEATED] - size / 500 - 3, 0)),
                np.clip(signs[structure.TIR] - 5, 0, 5),
                np.clip(signs[structure.TIR] - 6, 0, 12),
                np.clip(signs[structure.TIR] - 10, 0, 30),
                signs[structure.TG_CA],
                np.clip(signs[structure.TAIL] - 5, 0, 8),
            ]
        )
