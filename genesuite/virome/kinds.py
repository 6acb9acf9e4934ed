"""What the open frames of a record say about its genetic code, and about the kind of virus."""

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.gene import Annotation, along
from genesuite.genes.sequence import A, N, Sequence, T, encode, reverse_complement, word_code
from genesuite.hmm.jit import kernel
from genesuite.intervals import merged

ALWAYS_LARGE = 70_000  # bases; the longest RNA virus has 64,000
MAY_BE_LARGE = 15_000  # bases; shorter DNA viruses of eukaryotes are ssa-annotate's own
# An RNA virus of that length has a polymerase gene of over a fifth of it; and if errors have cut
# that gene in pieces, long open frames still fill half of it.
POLYMERASE_SHARE, LONG_FRAME, LONG_FRAMES_SHARE = 0.2, 2000, 0.5
SHORTEST_PHAGE, FEWEST_PHAGE_GENES, BASES_PER_PHAGE_GENE = 3000, 5, 1200
BINDING_SITES, SITE_NEAREST, SITE_FARTHEST = ("AGGA", "GGAG", "GAGG"), 4, 15  # bases before a start
BOUND_SHARE = 0.25  # of a phage's genes mostly have one; chance gives about 0.1
MUCH_OVERLAP = 0.05  # of the genome; few pieces of phages have more
# TGA is tryptophan if a frame goes on through it for longer than chance allows: by this much, in
# the logarithm of the probability, and not counting its two longest pieces, which may be two genes.
TABLE_4_EVIDENCE = 11.0
TABLE_4_GAIN = 1.5  # how many times longer than any frame of the standard code it must be

NO_STOP, OCHRE_OR_AMBER, OPAL = range(3)
STOPS = np.full((2, 125), NO_STOP)  # [reverse, triplet of the forward strand]
for _codon, _kind in ("TAA", OCHRE_OR_AMBER), ("TAG", OCHRE_OR_AMBER), ("TGA", OPAL):
    STOPS[0, word_code(_codon)] = STOPS[1, word_code(reverse_complement(_codon))] = _kind


class OpenFrames:
    """The stretches from stop to stop in all six frames. Lengths are in bases."""

    def __init__(self, sequence: Sequence) -> None:
        self.size, self.bases = len(sequence), encode(sequence.letters).copy()
        self.longest, self.in_long_frames, self.longest_in_table_4, self.in_its_short_pieces = (
            _measure(self.bases).tolist()
        )

    def is_large_dna_virus(self) -> bool:
        if not MAY_BE_LARGE <= self.size < ALWAYS_LARGE:
            return self.size >= ALWAYS_LARGE
        return bool(
            self.longest < POLYMERASE_SHARE * self.size
            and self.in_long_frames < LONG_FRAMES_SHARE * self.size
        )

    def table_4_evidence(self) -> float:
        if self.longest_in_table_4 < TABLE_4_GAIN * self.longest:
            return 0.0
        counts = np.bincount(self.bases, minlength=N + 1)
        known = self.size - counts[N] + 1
        weak = (counts[A] + counts[T]) / known / 2  # A or T, on either strand
        chance = weak * weak / 2  # of TAA or TAG
        return float(-np.log1p(-chance) * self.in_its_short_pieces / 3 * known / self.size)

    def table(self) -> int:
        return 4 if self.table_4_evidence() > TABLE_4_EVIDENCE else 1


@kernel("i8[::1](u1[::1])")
def _measure(bases: Bases) -> Ints:
    """The longest frame, the sum of the long ones, the longest if TGA is no stop, and what that
    holds beside its two longest pieces."""
    longest = in_long_frames = longest_whole = in_short_pieces = 0
    for reverse in range(2):
        for frame in range(3):
            piece_begin = whole_begin = longest_piece = second_piece = 0
            for at in range(frame, len(bases) + 3, 3):
                stop, place = OCHRE_OR_AMBER, len(bases)  # the sequence end closes every frame
                if at + 3 <= len(bases):
                    triplet = 25 * bases[at] + 5 * bases[at + 1] + bases[at + 2]
                    stop, place = STOPS[reverse, triplet], at + 3 * reverse
                if stop == NO_STOP:
                    continue
                piece, piece_begin = place - piece_begin, place
                longest = max(longest, piece)
                in_long_frames += piece * (piece >= LONG_FRAME)
                second_piece = max(second_piece, min(piece, longest_piece))
                longest_piece = max(longest_piece, piece)
                if stop == OCHRE_OR_AMBER:
                    if place - whole_begin > longest_whole:
                        longest_whole = place - whole_begin
                        in_short_pieces = longest_whole - longest_piece - second_piece
                    whole_begin, longest_piece, second_piece = place, 0, 0
    return np.array([longest, in_long_frames, longest_whole, in_short_pieces])


def may_be_phage(found: Annotation) -> bool:
    """Whether so many genes make it worth asking markov-orf for the host.

    It is not if they overlap much and lack ribosome-binding sites, as in a papillomavirus.
    """
    size = len(found.sequence)
    needed = max(FEWEST_PHAGE_GENES, size / BASES_PER_PHAGE_GENE)
    if size < SHORTEST_PHAGE or len(found.genes) < needed:
        return False
    parts = [gene.parts[0] for gene in found.genes if not gene.events]
    once = sum(end - start for start, end in merged(parts))
    overlap = sum(end - start for start, end in parts) - once
    return overlap < MUCH_OVERLAP * size or _bound_share(found) >= BOUND_SHARE


def _bound_share(found: Annotation) -> float:
    """Of the starts, those that follow a ribosome-binding site."""
    leaders = [
        strand.letters[max(gene.left - SITE_FARTHEST, 0) : max(gene.left - SITE_NEAREST, 0)]
        for sign, strand in ((1, found.sequence), (-1, found.sequence.reverse_complement()))
        for gene in along(found.genes, sign, len(strand))
        if not gene.partial_start
    ]
    bound = sum(any(word in leader for word in BINDING_SITES) for leader in leaders)
    return bound / max(len(leaders), 1)
