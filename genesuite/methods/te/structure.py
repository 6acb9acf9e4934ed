"""Cheap signs of an element's structure. All are the same for a sequence and its other strand."""

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.sequence import A, C, G, N, T
from genesuite.hmm.jit import kernel

(
    KNOWN,  # bases that are not N
    LONGEST_ORF,
    ORF_BASES,  # in open frames of LONG_ORF or more, on the strand that has most
    REPEATED,  # words that came earlier too
    INVERTED,  # words whose reverse complement came earlier
    FAR_REPEATED,  # words that came over half the sequence earlier, as in long terminal repeats
    FAR_OVERLAP,  # their sum of the length that a terminal repeat through them would have
    TIR,  # the score of the best ungapped match between one end and the other, inverted
    TG_CA,  # the ends of an LTR element
    TAIL,  # the score of a poly-A tail
) = range(10)
N_SIGNS = 10
LONG_ORF = 300  # bases
WORD = 13  # bases of a repeated word
END = 60  # bases at each end in which an inverted repeat or a tail is sought
SLACK = 12  # bases by which one end may be longer than the other
# The score of an inverted repeat, in matching bases.
TIR_MISMATCH = 1.5
TIR_DEPTH_COST = 0.05  # for each base from the end
TIR_SHIFT_COST = 0.5  # times the root of the slack that it takes
TAIL_MISMATCH = 2.0
# A slot of the table of words holds its word above these flags.
FORWARD, REVERSE, COUNTED_FAR, FLAG_BITS = 1, 2, 4, 4
SCRAMBLE = 2654435761  # Knuth's multiplicative hash
IN_RHYTHM, OFF_RHYTHM = 0.1, -0.05  # for a recurrence at a multiple of three, and at another lag
RHYTHM_LAGS = 5, 64  # bases; the shortest and longest, so that each multiple of 3 has both sides


def measure(bases: Bases, cuts: Ints, stops: Bools) -> tuple[Floats, Floats]:
    """[piece, sign], and [piece, word] for the counts of 4-base words."""
    signs, counts = np.zeros((len(cuts) - 1, N_SIGNS)), np.zeros((len(cuts) - 1, 256))
    bases = np.require(bases, requirements=("C", "W"))
    read_frames(bases, cuts, stops.astype(np.uint8), signs, counts)
    find_repeats(bases, cuts, signs)
    score_ends(bases, cuts, signs)
    return signs, counts


@kernel("void(u1[::1], i8[::1], u1[::1], f8[:, ::1], f8[:, ::1])")
def read_frames(bases: Bases, cuts: Ints, stops: Bases, signs: Floats, counts: Floats) -> None:
    runs, covered = np.zeros((2, 3), dtype=np.int64), np.zeros(2, dtype=np.int64)
    for piece in range(len(cuts) - 1):
        covered[:] = 0
        word = back = known = longest = frame = 0
        for t in range(cuts[piece], cuts[piece + 1] + 3):  # three more, to close each frame
            base = bases[t] if t < cuts[piece + 1] else N
            known = 0 if base == N else known + 1
            word, back = (word << 2 | base & 3) & 255, back >> 2 | (3 - (base & 3)) << 4
            signs[piece, KNOWN] += known > 0
            counts[piece, word] += known >= 4
            frame = 0 if frame == 2 else frame + 1
            for strand in range(2):
                if known < 3 or stops[back if strand else word & 63]:
                    run = runs[strand, frame]
                    longest = max(longest, run)
                    covered[strand] += run if run >= LONG_ORF else 0
                    runs[strand, frame] = 0
                else:
                    runs[strand, frame] += 3
        signs[piece, LONGEST_ORF], signs[piece, ORF_BASES] = longest, max(covered[0], covered[1])


@kernel("void(u1[::1], i8[::1], f8[:, ::1])")
def find_repeats(bases: Bases, cuts: Ints, signs: Floats) -> None:
    for piece in range(len(cuts) - 1):
        start, end = cuts[piece], cuts[piece + 1]
        bits = 4
        while 1 << bits < 3 * (end - start) and bits <= 2 * WORD:
            bits += 1
        # A hash table of words, each with the strands on which it was seen and its first place.
        keys, first = np.zeros(1 << bits, dtype=np.int32), np.empty(1 << bits, dtype=np.int32)
        word = back = known = 0
        for t in range(start, end):
            known = 0 if bases[t] == N else known + 1
            word = (word << 2 | bases[t] & 3) & (4**WORD - 1)
            back = back >> 2 | (3 - (bases[t] & 3)) << 2 * (WORD - 1)
            if known < WORD:
                continue
            key, strand = min(word, back), FORWARD if word < back else REVERSE
            slot = (key * SCRAMBLE & 0xFFFFFFFF) >> (32 - bits)
            while keys[slot] and keys[slot] >> FLAG_BITS != key:
                slot = (slot + 1) & ((1 << bits) - 1)
            seen = keys[slot]
            keys[slot] = seen | key << FLAG_BITS | strand
            if not seen:
                first[slot] = t - start
            elif seen & strand:
                signs[piece, REPEATED] += 1
                if not seen & COUNTED_FAR and 2 * (t - start - first[slot]) > end - start:
                    signs[piece, FAR_REPEATED] += 1
                    signs[piece, FAR_OVERLAP] += end - t + first[slot]
                    keys[slot] |= COUNTED_FAR
            else:
                signs[piece, INVERTED] += 1


@kernel("void(u1[::1], i8[::1], f8[:, ::1])")
def score_ends(bases: Bases, cuts: Ints, signs: Floats) -> None:
    for piece in range(len(cuts) - 1):
        first, last = cuts[piece], cuts[piece + 1] - 1
        reach = min(END, (last + 1 - first) // 2)
        if reach < 2:
            continue
        best = 0.0
        for shift in range(-SLACK, SLACK + 1):
            score = 0.0
            for i in range(reach - abs(shift)):
                left, right = bases[first + i + max(shift, 0)], bases[last - i - max(-shift, 0)]
                score = max(0.0, score + (1.0 if left + right == 3 else -TIR_MISMATCH))
                best = max(best, score - TIR_DEPTH_COST * i - TIR_SHIFT_COST * np.sqrt(abs(shift)))
        signs[piece, TIR] = best
        ends = bases[first], bases[first + 1], bases[last - 1], bases[last]
        signs[piece, TG_CA] = ends == (T, G, C, A)
        head = tail = 0.0
        for i in range(reach):
            head += 1.0 if bases[first + i] == T else -TAIL_MISMATCH
            tail += 1.0 if bases[last - i] == A else -TAIL_MISMATCH
            signs[piece, TAIL] = max(signs[piece, TAIL], head, tail)


def rhythm(bases: Bases, cuts: Ints, apart: bool) -> Floats:
    """How much more often the bases of each piece recur at a multiple of three than next to one.

    Coding DNA does so at any composition, also in short exons and after frameshifts. Unless the
    pieces are `apart`, a base is also compared with those of the next pieces.
    """
    excess = np.zeros(len(cuts) - 1)
    count_rhythm(np.require(bases, requirements=("C", "W")), cuts, apart, excess)
    return excess


@kernel("void(u1[::1], i8[::1], i8, f8[::1])")
def count_rhythm(bases: Bases, cuts: Ints, apart: int, excess: Floats) -> None:
    for n in range(len(cuts) - 1):
        for lag in range(RHYTHM_LAGS[0], RHYTHM_LAGS[1] + 1):
            start, same = cuts[n], 0
            for t in range(start, min(cuts[n + 1], (cuts[n + 1] if apart else len(bases)) - lag)):
                early = bases[np.uint64(t)]
                same += (early == bases[np.uint64(t + lag)]) & (early != N)
            excess[n] += same * (IN_RHYTHM if lag % 3 == 0 else OFF_RHYTHM)
