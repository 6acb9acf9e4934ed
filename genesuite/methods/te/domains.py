"""Where sequences are like the proteins of transposons, by a search with profile HMMs."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.sequence import N
from genesuite.hmm.profile_seeds import Seeding
from genesuite.hmm.profiles import Profiles, Searcher, Settings
from genesuite.intervals import Cover, spread
from genesuite.methods.te.examples import joined
from genesuite.methods.te.peptides import AMINO_ACIDS, ANY, BACKGROUND, BORDER, STOP, Frames
from genesuite.methods.te.taxonomy import LEAVES
from genesuite.signals.repeats import SimpleRepeats

FILE = Path(__file__).with_name("profiles.npz")
ALIKE = "KR", "ED", "NQ", "C", "G", "H", "ILVM", "FY", "W", "P", "ST", "A"  # count as one in a seed
ANY_SCORE, STOP_SCORE = -3, -12  # third bits; old copies hold stops
SEEDING = Seeding(
    pattern="11101101",
    classes=np.array(
        [next(n for n, own in enumerate(ALIKE) if x in own) for x in AMINO_ACIDS] + [-1] * 3
    ),
    background=np.pad(BACKGROUND, (0, BORDER + 1 - len(BACKGROUND))),
    bits=13.0,
    most_columns=10_000,
)
SETTINGS = Settings(
    flank_matches=4,
    gapless_drop=7.0,
    gapless_bits=19.0,
    gapped_drop=18.0,
    gap_extension=2,
    least_bits=22.0,  # which chance reaches a few times in each kilobase
    depth=2,
)

# An alignment with a profile, in bases of a sequence and in columns of the profile.
DOMAIN = np.dtype(
    [(name, "i8") for name in ("query", "start", "end", "strand", "leaf", "profile")]
    + [("first", "i8"), ("last", "i8"), ("bits", "f8")]
)
Domains = NDArray[np.void]


def without_simple_repeats(bases: Bases, cuts: Ints) -> Bases:
    """With N in place of microsatellites and satellites. Each sequence is read on its own."""
    parted = np.insert(bases, cuts[1:-1], N + 1)
    edges = SimpleRepeats(parted).covered.edges.astype(np.int64)
    parted[spread(edges[2::2], edges[3::2])[1]] = N
    return np.delete(parted, cuts[1:-1] + np.arange(len(cuts) - 2))


def covered_shares(found: Domains, cuts: Ints) -> Floats:
    """Of each sequence between the cuts, the share that these alignments cover."""
    start, end = (cuts[found["query"]] + found[side] for side in ("start", "end"))
    shares: Floats = Cover(start, end)(cuts[:-1], cuts[1:]) / np.maximum(np.diff(cuts), 1)
    return shares


def plain_frames(sequences: list[Bases], table: int) -> Frames:
    """Their six frames, without simple repeats."""
    bases, cuts = joined(sequences)
    return Frames.of(without_simple_repeats(bases, cuts), cuts, table)


@dataclass(frozen=True, eq=False)
class ProteinProfiles:
    profiles: Profiles  # their groups are the numbers of their LEAVES

    @classmethod
    def of(cls, stored: Mapping[str, NDArray[Any]]) -> Self:
        """From scores [amino acid, column], gap_costs, and each profile's length and label."""
        scores = np.empty((BORDER, stored["gap_costs"].size), dtype=np.int8)
        scores[:ANY], scores[ANY], scores[STOP] = stored["scores"], ANY_SCORE, STOP_SCORE
        leaves = np.array([LEAVES.index(label) for label in stored["labels"].tolist()])
        return cls(Profiles.of(scores, stored["gap_costs"], stored["lengths"], leaves))

    @cached_property
    def searcher(self) -> Searcher:
        return Searcher.of(self.profiles, SEEDING)

    def prepare(self) -> None:
        """Build the index now, so that workers share it."""
        _ = self.searcher

    def search(self, frames: Frames) -> Domains:
        """In `plain_frames`, since simple repeats would match many profiles."""
        found = self.searcher.search(frames.residues, SETTINGS)
        domains = np.empty(len(found), DOMAIN)
        places = frames.places(found["start"], found["end"])
        for name, values in zip(("query", "start", "end", "strand"), places, strict=True):
            domains[name] = values
        for name in "profile", "first", "last", "bits":
            domains[name] = found[name]
        domains["leaf"] = self.profiles.groups[found["profile"]]
        return domains


@cache
def shipped_profiles() -> ProteinProfiles:
    with np.load(FILE) as stored:
        return ProteinProfiles.of(stored)
