"""Local search of a text with many profile HMMs: seeds, then gapless and gapped extension.

A profile has a match state for each column, with a score for each letter, and affine insert and
delete states. Scores are whole numbers of third bits. The last letter of the alphabet is a border
that no alignment crosses; a text begins and ends with it, and joins its sequences with it.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Ints
from genesuite.hmm import profile_kernels as kernels
from genesuite.hmm.lanes import WIDTH
from genesuite.hmm.profile_kernels import BARRIER, FIRST, N_FIELDS, PER_BIT, SCORE, START, Scores
from genesuite.hmm.profile_seeds import Seeding, WordIndex

MARGIN = WIDTH + 2  # barrier columns at both ends of all profiles, for a band that runs past them

# An alignment of the columns `first` to `last` of a profile with the text from `start` to `end`.
ALIGNMENT = np.dtype(
    [(name, "i8") for name in ("profile", "start", "end", "first", "last")] + [("bits", "f8")]
)
Alignments = NDArray[np.void]


@dataclass(frozen=True, eq=False)
class Profiles:
    scores: Scores  # [letter, column]; a barrier column follows each profile
    gap_costs: Bases  # of opening a gap at each column
    starts: Ints  # each profile's first column, and one more after the last one's barrier
    groups: Ints  # of each profile; those of one group compete for a place in the text

    @classmethod
    def of(cls, scores: Scores, gap_costs: Bases, lengths: Ints, groups: Ints) -> Self:
        """From the columns of all profiles end to end, with no score for the border."""
        if scores.max(initial=0) > kernels.HIGHEST_GAIN:
            raise ValueError(f"no score of a profile may exceed {kernels.HIGHEST_GAIN}")
        starts = np.append(0, (lengths + 1).cumsum()) + MARGIN
        own = np.zeros(starts[-1] + MARGIN, dtype=bool)
        own[MARGIN:-MARGIN], own[starts[1:] - 1] = True, False
        padded = np.full((len(scores) + 1, len(own)), BARRIER, dtype=np.int8)
        costs = np.zeros(len(own), dtype=np.uint8)
        for row, values in zip([*padded[:-1], costs], [*scores, gap_costs], strict=True):
            row[own] = values
        return cls(padded, costs, starts, groups)


@dataclass(frozen=True, eq=False)
class Settings:
    flank_matches: int  # of the 16 letters around a seed, that must be of their column's best class
    gapless_drop: float  # bits below its best at which an extension is given up
    gapless_bits: float  # from which a segment is extended with gaps
    gapped_drop: float  # at most 50, since the cells of the band are bytes
    gap_extension: int  # third bits for each letter or column of a gap; at most 7
    least_bits: float  # of a reported alignment, once its bias is taken off
    depth: int  # alignments of a group that may cover one place; weaker segments are skipped


@dataclass(frozen=True, eq=False)
class Searcher:
    """Profiles with their index. Make it before workers are forked, so that they share it."""

    profiles: Profiles
    index: WordIndex

    @classmethod
    def of(cls, profiles: Profiles, seeding: Seeding) -> Self:
        return cls(profiles, WordIndex.of(profiles.scores, seeding))

    def search(self, text: Bases, settings: Settings, apart: int = 0) -> Alignments:
        """Scores are corrected for biased composition, as by HMMER's second null model.

        Where the profiles are the text itself, a seed's column must lie `apart` from its place.
        """
        profiles = self.profiles
        text = np.require(text, requirements=("C", "W"))
        segments = self._segments(text, settings, apart)
        owners = profiles.starts.searchsorted(segments[:, FIRST], side="right") - 1
        keys = np.array([-segments[:, SCORE].clip(max=2**15), profiles.groups[owners]])
        order = np.lexsort(keys.astype(np.int16))  # which numpy sorts by radix
        segments, owners = segments[order], owners[order]
        kernels.extend_gapped(
            text,
            profiles.scores,
            profiles.gap_costs,
            profiles.starts,
            profiles.groups,
            owners,
            round(PER_BIT * settings.gapped_drop),
            settings.gap_extension,
            settings.depth,
            segments,
        )
        kept = segments[:, SCORE] >= PER_BIT * settings.least_bits
        segments, owners = segments[kept], owners[kept]
        bias = np.empty(len(segments))
        kernels.composition_bias(text, profiles.scores, segments, bias)
        found = np.empty(len(segments), ALIGNMENT)
        found["profile"], found["bits"] = owners, segments[:, SCORE] / PER_BIT - bias
        found["start"], found["end"] = segments[:, START], segments[:, kernels.END]
        found["first"] = segments[:, FIRST] - profiles.starts[owners]
        found["last"] = segments[:, kernels.LAST] - profiles.starts[owners]
        return found[found["bits"] >= settings.least_bits]

    def _segments(self, text: Bases, settings: Settings, apart: int) -> Ints:
        """[segment, field]: the gapless alignments that hold a seed and score enough."""
        scores, parts = self.profiles.scores, [np.zeros((0, N_FIELDS), np.int64)]
        drop, least = (round(PER_BIT * x) for x in (settings.gapless_drop, settings.gapless_bits))
        done = np.full((kernels.DIAGONALS, 2), -1, dtype=np.int32)
        for columns, places in self.index.seeds(text, settings.flank_matches, apart):
            room = np.empty((len(columns), N_FIELDS), dtype=np.int64)
            count = kernels.extend_gapless(text, scores, columns, places, drop, least, done, room)
            parts.append(room[:count].copy())
        return np.concatenate(parts)
