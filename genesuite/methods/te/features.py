"""What the default's layer sees of a sequence: likelihood ratios, structure and k-mers."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.methods.te import composition as models
from genesuite.methods.te import structure
from genesuite.methods.te.examples import joined
from genesuite.methods.te.scan import Bank
from genesuite.methods.te.words import mirror, shortened


class Ramp(NamedTuple):
    """Turns a score into a feature: how far it is above `start`, up to `most`."""

    start: float
    most: float

    def __call__(self, scores: Floats) -> Floats:
        return np.clip(scores - self.start, 0, self.most)


N_KMERS = 2 + 10 + 32 + 136  # words of 1 to 4 bases, each with its reverse complement
N_GENERAL = 38  # the features before the k-mers, whose meaning is the same in every species
N_ORDER = N_GENERAL + 4

# Saved layers were fitted to the features as these numbers shape them, so none may change.
LTR_WORDS = 50  # the fewest words that long terminal repeats share
LTR_DENSITY = 0.4  # their least share of the repeat's length, and of all repeated words
CODING_SCALE = 10  # log odds at which a sequence mostly counts as coding
RATIO_SCALE = 3  # log odds up to which a likelihood ratio counts in full
RATE_SCALE = 30  # bases for each unit of log odds, at which a ratio for each base levels off
RATE_PADDING = 100  # bases added to the length, which damp the rate of a short sequence
KMER_TRUST = 1000  # bases at which k-mers count half; a short sequence's are mostly noise
LENGTH_KNEES = 400, 1100  # bases at which the effect of length may bend
SINE_LENGTHS = 300, 500  # bases between which short elements give way to longer ones
ORF_PADDING = 30  # bases added before the logarithm
ORF_KNEE = 1100  # bases
CHANCE_SPACING = 500  # bases for each far word that recurs by chance
CHANCE_WORDS = 3  # that do so whatever the length
TIR_RAMPS = Ramp(start=5, most=5), Ramp(start=6, most=12), Ramp(start=10, most=30)
TAIL_RAMP = Ramp(start=5, most=8)


@dataclass(frozen=True, eq=False)
class Shape:
    """What is measured without any model."""

    signs: Floats  # [sequence, sign of structure]
    words: Floats  # [sequence, 4-base word]

    @property
    def size(self) -> Floats:
        return np.maximum(self.signs[:, structure.KNOWN], 1)

    def repeated(self) -> Floats:
        return self.signs[:, structure.REPEATED] / np.maximum(self.size - structure.WORD, 1)

    def has_ltrs(self) -> Bools:
        """Whether the sequence ends as it begins, and holds few other repeats."""
        far, overlaps, every = self.signs.T[
            [structure.FAR_REPEATED, structure.FAR_OVERLAP, structure.REPEATED]
        ]
        result: Bools = (far * far > LTR_DENSITY * overlaps) & (far > LTR_DENSITY * every)
        result &= far >= LTR_WORDS
        return result

    def layout(self) -> Floats:
        signs, size = self.signs.T, self.size
        length, orf = np.log(size), np.log(signs[structure.LONGEST_ORF] + ORF_PADDING)
        far = signs[structure.FAR_REPEATED] - size / CHANCE_SPACING - CHANCE_WORDS
        return np.column_stack(
            [
                length,
                *(np.maximum(length - np.log(knee), 0) for knee in LENGTH_KNEES),
                np.clip(length, *np.log(SINE_LENGTHS)),
                orf,
                np.maximum(orf - np.log(ORF_KNEE), 0),
                signs[structure.LONGEST_ORF] / size,
                signs[structure.ORF_BASES] / size,
                np.sqrt(signs[structure.REPEATED] / size),
                np.sqrt(signs[structure.INVERTED] / size),
                np.log1p(np.maximum(far, 0)),
                *(ramp(signs[structure.TIR]) for ramp in TIR_RAMPS),
                signs[structure.TG_CA],
                TAIL_RAMP(signs[structure.TAIL]),
            ]
        )


@dataclass(frozen=True, eq=False)
class Measures(Shape):
    log_odds: Floats  # [sequence, strand, model of the bank]

    @classmethod
    def of(cls, sequences: list[Bases], bank: Bank, stops: Bools) -> Self:
        bases, cuts = joined(sequences)
        return cls(*structure.measure(bases, cuts, stops), bank.log_odds(bases, cuts, apart=True))

    @classmethod
    def together(cls, parts: list[Self]) -> Self:
        return cls(
            log_odds=np.concatenate([part.log_odds for part in parts]),
            signs=np.concatenate([part.signs for part in parts]),
            words=np.concatenate([part.words for part in parts]),
        )

    def take(self, rows: Ints) -> Self:
        return type(self)(self.signs[rows], self.words[rows], self.log_odds[rows])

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
        codes = np.tanh(np.maximum(np.logaddexp.reduce(coding), 0) / CODING_SCALE)[:, None]
        return np.hstack([ratios, codes, codes * ratios[:, :3], self.layout()])

    def for_classes(self, usual_kmers: Floats) -> Floats:
        trust = self.size / (self.size + KMER_TRUST)
        return np.hstack([self.general(), (self.kmers() - usual_kmers) * trust[:, None]])

    def for_orders(self) -> Floats:
        ltr, non_ltr, dna, rolling = self.by_model()[:, models.LTR :].T
        return np.hstack([self.general(), self._squashed([ltr - non_ltr, dna - rolling])])

    def _squashed(self, ratios: list[Floats]) -> Floats:
        """Each ratio as a total and for each base, both bounded: they are far too sure."""
        table = np.column_stack(ratios)
        rates = RATE_SCALE * table / (self.size[:, None] + RATE_PADDING)
        return np.hstack([np.arcsinh(table / RATIO_SCALE), np.tanh(rates)])
