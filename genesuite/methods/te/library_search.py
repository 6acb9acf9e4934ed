"""Where sequences are copies of a library's families, by a nucleotide search of both strands."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.sequence import N, other_strand
from genesuite.hmm.profile_seeds import Seeding
from genesuite.hmm.profiles import MARGIN, Profiles, Searcher, Settings
from genesuite.intervals import Cover
from genesuite.methods.te.domains import DOMAIN, Domains, without_simple_repeats
from genesuite.methods.te.examples import joined

MATCH, MISMATCH, UNKNOWN = 5, -6, -3  # third bits, for copies of 80% identity
GAP_COST = 12  # third bits for opening one
PIECE = 10_000  # bases of a genome that count as one family when it is searched with itself
ARRAY_SPACING = 1.3  # times its length, within which a copy follows its source in an array
BAND = 500  # diagonals that count as one
DUPLICATION = 15_000  # aligned bases in such a band; few transposons are so long
BORDER = N + 1
SEEDING = Seeding(
    pattern="111010010100110111",  # PatternHunter's
    classes=np.array([0, 1, 2, 3, -1, -1]),
    background=np.array([0.25] * 4 + [0.0] * 2),
    bits=11 * MATCH / 3,  # all its bases must match
    most_columns=24,
)
SETTINGS = Settings(
    flank_matches=8,
    gapless_drop=12.0,
    gapless_bits=25.0,
    gapped_drop=35.0,
    gap_extension=4,
    least_bits=42.0,  # about one false hit in a megabase, with a library of ten
    depth=2,
)


@dataclass(frozen=True, eq=False)
class LibrarySearch:
    searcher: Searcher
    settings: Settings

    @classmethod
    def of(cls, families: list[Bases], groups: Ints, depth: int = SETTINGS.depth) -> Self:
        """Where families of one group overlap, only the best `depth` are reported."""
        bases, cuts = joined(families)
        table = np.where(np.eye(BORDER), MATCH, MISMATCH).astype(np.int8)
        table[N] = table[:, N] = UNKNOWN
        costs = np.full(len(bases), GAP_COST, dtype=np.uint8)
        scores = table.take(without_simple_repeats(bases, cuts), axis=1)
        profiles = Profiles.of(scores, costs, np.diff(cuts), groups)
        return cls(Searcher.of(profiles, SEEDING), replace(SETTINGS, depth=depth))

    def search(self, bases: Bases, cuts: Ints, apart: int = 0) -> Domains:
        """In the sequences between the cuts. `profile` is the family, and `leaf` its group."""
        forward = np.insert(bases, cuts, BORDER)
        reverse = np.insert(other_strand(bases), cuts[-1] - cuts[::-1], BORDER)
        starts, parts = cuts + np.arange(len(cuts)) + 1, []
        for strand, text in (1, forward), (-1, reverse):
            found = self.searcher.search(text, self.settings, apart if strand > 0 else 0)
            start, end = found["start"], found["end"]
            if strand < 0:
                start, end = len(text) - end, len(text) - start
            own = np.empty(len(found), DOMAIN)
            own["query"] = query = starts.searchsorted(start, side="right") - 1
            own["start"], own["end"] = start - starts[query], end - starts[query]
            own["strand"], own["leaf"] = strand, self.searcher.profiles.groups[found["profile"]]
            for name in "profile", "first", "last", "bits":
                own[name] = found[name]
            parts.append(own)
        return np.concatenate(parts)


def own_copies(bases: Bases, apart: int, depth: int) -> Domains:
    """Where the bases align with up to `depth` other places among them, not in tandem."""
    pieces = np.split(bases, range(PIECE, len(bases), PIECE))
    # A column lies further on than its base by the margin and by a barrier after each piece.
    apart += MARGIN + len(pieces)
    library = LibrarySearch.of(pieces, np.zeros(len(pieces), dtype=np.int64), depth)
    return scattered(library.search(bases, np.array([0, len(bases)]), apart))


def scattered(found: Domains) -> Domains:
    """Without those of tandem arrays, such as the histone genes, and of long duplications."""
    start, end, forward = found["start"], found["end"], found["strand"] > 0
    source = found["profile"] * PIECE + found["first"]
    diagonal = np.where(forward, source - start, source + end)
    abuts = forward & (abs(diagonal) < ARRAY_SPACING * (end - start))
    in_array = Cover(start[abuts], end[abuts])(start, end) > (end - start) / 2
    band = np.unique(2 * (diagonal // BAND) + forward, return_inverse=True)[1]
    kept: Domains = found[~in_array & (np.bincount(band, end - start)[band] < DUPLICATION)]
    return kept
