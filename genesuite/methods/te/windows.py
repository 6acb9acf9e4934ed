"""A genome in windows with margins, and in groups of windows that are decoded as one sequence."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.sequence import Sequence, encode
from genesuite.intervals import batches
from genesuite.methods.te.homology import NO_MATCHES, Matches
from genesuite.signals.gaps import gaps

WINDOW = 2_500_000  # bases; the most that is decoded at once
MARGIN = 20_000  # bases of context on each side of a window
SPACER = 100  # unknown bases between sequences that are decoded together; no alignment spans it


class Window(NamedTuple):
    sequence: int  # its number
    start: int
    end: int


def grouped_windows(sequences: list[Sequence]) -> list[list[Window]]:
    """Short sequences go together, so that they show each other's repeats.

    Two windows of one sequence never do, since their margins would pass for repeats.
    """
    windows = [
        Window(number, size * n // count, size * (n + 1) // count)
        for number, size in enumerate(map(len, sequences))
        for count in [-(-size // WINDOW)]
        for n in range(count)
    ]
    return batches(windows, [own.end - own.start + SPACER for own in windows], WINDOW // 2)


@dataclass(frozen=True, eq=False)
class Group:
    """Windows with their margins, each followed by a spacer. Places count along them all."""

    bases: Bases
    matches: Matches
    pieces: Ints  # [window, (start, end)], with the margins
    cores: Ints  # and without them
    shifts: Ints  # for each window, what turns a place here into one on its sequence

    @classmethod
    def of(cls, windows: list[Window], sequences: list[Sequence], hits: list[Matches]) -> Self:
        """`hits` are those of each sequence."""
        letters, matches, rows, offset = [], [NO_MATCHES], [], 0
        for number, start, end in windows:
            low, high = max(start - MARGIN, 0), min(end + MARGIN, len(sequences[number]))
            letters += [sequences[number].letters[low:high], "N" * SPACER]
            if len(own := hits[number]):
                matches.append(near := own[(own["start"] < high) & (own["end"] > low)])
                for side in "start", "end":
                    near[side] = near[side].clip(low, high) - low + offset
            rows.append((low, high, start, end, low - offset))
            offset += high - low + SPACER
        table = np.array(rows)
        shifts = table[:, -1]
        pieces, cores = np.hsplit(table[:, :-1] - shifts[:, None], 2)
        return cls(encode("".join(letters)), np.concatenate(matches), pieces, cores, shifts)

    def gaps(self) -> tuple[Ints, Ints]:
        """The starts and ends of the sequences' own assembly gaps."""
        own = self.bases.copy()
        for end in self.pieces[:, 1].tolist():
            own[end : end + SPACER] = 0
        return gaps(own)
