"""An index of the words that score well at each column of some profiles, and the seeds in a text.

A seed is a place in the text with a column that may match it. Unsigned indices spare numba its
check for negative ones.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from genesuite.arrays import Bases, Floats, Ints
from genesuite.hmm.jit import kernel
from genesuite.hmm.lanes import prefetch
from genesuite.hmm.profile_kernels import BARRIER, ODDS, PER_BIT, Places, Scores

# The classes of the 16 letters around a word. Each quarter holds one of the four bits of them all,
# so that folding the quarters of a difference leaves one bit for each letter that differs.
Flanks = NDArray[np.uint64]
_SLICED = np.array([sum((n >> bit & 1) << 16 * bit for bit in range(4)) for n in range(16)], "u8")
_STAYING = np.uint64(0xFEFE_FEFE_FEFE_FEFE)  # all but the newest letter of each side
_MATCHES = 16 - np.bitwise_count(np.arange(1 << 16, dtype=np.uint16))  # by that folded difference

CHUNK = 1 << 19  # words or seeds that a kernel hands back at a time
COMMON = 0.7  # the power of its frequency by which a class of letters is favoured in words
MOST_WORDS = 256  # that are indexed for one column
FLANK = 8  # letters on each side
NO_WORD = 0  # words are numbered from 1
AHEAD = 8  # steps by which a loop asks for memory before it needs it
LINES = 4  # of the cache, with 8 flanks each, that hold the entries of most words
BLOCK = 1024  # columns or letters that are worked on while they are in the cache
# A float, read as an integer, is its own logarithm to within a twentieth of a bit, on this scale.
ONE_BIT, BITS_OF_ONE = 1 << 23, 126.96
ROUNDING = 1000  # lifts a score above zero, where cutting off its fraction rounds down
NEIGHBOURS = 64  # columns whose seeds come together, so that their scores are fetched once


@dataclass(frozen=True, eq=False)
class Seeding:
    pattern: str  # a spaced seed, such as 1101: the places with 1 make a word
    classes: Ints  # each letter's class in a word, or -1 if it is in no word
    background: Floats  # the frequency of each letter
    bits: float  # that a word must score against the profile to be indexed
    most_columns: int  # that are tried for one word, which bounds the work on repeats

    @property
    def offsets(self) -> Ints:
        return np.flatnonzero([mark == "1" for mark in self.pattern])

    def flanks(self, classes: Scores) -> Flanks:
        packed = np.empty(len(classes), dtype=np.uint64)
        pack_flanks(classes, len(self.pattern), packed)
        return packed


@dataclass(frozen=True, eq=False)
class WordIndex:
    seeding: Seeding
    slots: Places  # where each word's entries begin
    entries: Places  # the columns at which it scores well
    expected: Flanks  # the best classes around each entry's column
    n_columns: int

    @classmethod
    def of(cls, scores: Scores, seeding: Seeding) -> Self:
        """From scores[letter, column]."""
        classes, background, offsets = seeding.classes, seeding.background, seeding.offsets
        n_classes, n_columns = int(classes.max()) + 1, scores.shape[1]
        totals = np.bincount(classes + 1, background)[classes + 1]
        # Words of rare letters score well, but would fill the index and seldom be met.
        shares = n_classes**COMMON * background * totals.clip(1e-9) ** (COMMON - 1)
        by_class = np.empty((n_classes, n_columns), dtype=np.int8)
        class_scores(scores, classes, shares, by_class)
        losses, leaders, top, margins = _ranked(by_class)
        parts, column, least = [], np.zeros(1, np.int64), round(PER_BIT * seeding.bits)
        while column[0] < n_columns:
            room = np.empty((2, CHUNK + MOST_WORDS), dtype=np.int32)
            count = list_words(losses, leaders, top, margins, offsets, least, column, room)
            parts.append((room[0, :count], room[1, :count]))
        slots, entries = _sorted_by_key(parts, n_classes ** len(offsets) + 1)
        return cls(seeding, slots, entries, seeding.flanks(leaders)[entries], n_columns)

    def seeds(self, text: Bases, flank_matches: int, apart: int) -> Iterator[tuple[Places, Places]]:
        """Chunks of columns and their places, which lie at least `apart`.

        On each diagonal they come from left to right.
        """
        seeding, place = self.seeding, np.zeros(1, np.int64)
        classes, words = seeding.classes.astype(np.int8)[text], np.zeros(len(text), np.int32)
        number_words(classes, seeding.offsets, int(seeding.classes.max()) + 1, words)
        around, room = seeding.flanks(classes), np.empty((2, CHUNK + seeding.most_columns), "i4")
        while place[0] < len(text):
            count = find_seeds(
                words,
                around,
                self.slots,
                self.entries,
                self.expected,
                flank_matches,
                seeding.most_columns,
                place,
                room,
            )
            columns, places = room[:, :count]
            if apart:
                far = abs(columns - places) >= apart
                columns, places = columns[far], places[far]
            keys, n_keys = columns // NEIGHBOURS, self.n_columns // NEIGHBOURS + 1
            columns, places = (_sorted_by_key([(keys, x)], n_keys)[1] for x in (columns, places))
            yield columns, places


def _sorted_by_key(parts: list[tuple[Places, Places]], n_keys: int) -> tuple[Places, Places]:
    """From parts of keys and values: where each key's values begin, and the values in order."""
    slots = np.zeros(n_keys + 2, dtype=np.int32)
    for keys, _ in parts:
        count_keys(keys, slots[2:])
    slots.cumsum(out=slots)
    ordered = np.empty(slots[-1], dtype=np.int32)
    for keys, values in parts:
        place_values(keys, values, slots[1:], ordered)
    return slots[:-1], ordered


@kernel("void(i4[::1], i4[::1])")
def count_keys(keys: Places, counts: Places) -> None:
    for key in keys:
        counts[np.uint64(key)] += 1


@kernel("void(i4[::1], i4[::1], i4[::1], i4[::1])")
def place_values(keys: Places, values: Places, free: Places, out: Places) -> None:
    """Put each value at its key's next free place."""
    for n in range(len(keys)):
        if n + 4 * AHEAD < len(keys):
            prefetch(free, keys[n + 4 * AHEAD])
            prefetch(out, free[np.uint64(keys[n + 2 * AHEAD])])
        key = np.uint64(keys[n])
        out[np.uint64(free[key])] = values[n]
        free[key] += 1


@kernel("void(i1[:, ::1], i8[::1], f8[::1], i1[:, ::1])")
def class_scores(scores: Scores, classes: Ints, shares: Floats, out: Scores) -> None:
    """The score of each class of letters; `shares` weigh the letters within them."""
    odds = np.empty(BLOCK, dtype=np.float32)
    as_bits = odds.view(np.int32)
    for first in range(0, scores.shape[1], BLOCK):
        for own_class in range(len(out)):
            odds[:] = 0
            for letter in range(len(classes)):
                if classes[letter] == own_class:
                    own, share = scores[letter, first : first + BLOCK], shares[letter]
                    for n in range(len(own)):
                        odds[n] += share * ODDS[np.uint8(own[n])]
            found = out[own_class, first : first + BLOCK]
            for n in range(len(found)):
                bits = as_bits[n] / ONE_BIT - BITS_OF_ONE
                found[n] = np.maximum(BARRIER, np.int32(PER_BIT * bits + ROUNDING + 0.5) - ROUNDING)


def _ranked(scores: Scores) -> tuple[Bases, Scores, Scores, Bases]:
    """Of scores[class, column]: each one's loss against its column's best; and each column's best
    class, that one's score, and the least loss of another."""
    top, numbers = scores.max(axis=0), np.arange(len(scores), dtype=np.int8)[:, None]
    losses = (top - scores).view(np.uint8)
    leaders = len(scores) - 1 - ((losses == 0) * numbers[::-1]).max(axis=0)
    margins = np.maximum(losses, (numbers == leaders) * np.uint8(255)).min(axis=0)
    return losses, leaders, top, margins


@kernel("i8(u1[:, ::1], i1[::1], i1[::1], u1[::1], i8[::1], i8, i8[::1], i4[:, ::1])")
def list_words(
    losses: Bases,
    leaders: Scores,
    top: Scores,
    margins: Bases,
    offsets: Ints,
    least: int,
    place: Ints,
    out: Places,
) -> int:
    """Fill out with the words that score `least` and their columns, from the column `place`.

    A column's best word comes first. Then, offset by offset, each word so far is varied there.
    """
    n_classes, n_columns = losses.shape
    slack = np.empty(MOST_WORDS + 1, dtype=np.int64)  # what each word may still lose
    digits = n_classes ** np.arange(len(offsets) - 1, -1, -1)
    words, filled, column = out[0], 0, place[0]
    while column < n_columns - offsets[-1] and filled + MOST_WORDS < len(words):
        word, spare = 1, -least
        for n in range(len(offsets)):
            word += digits[n] * leaders[np.uint64(column + offsets[n])]
            spare += top[np.uint64(column + offsets[n])]
        words[filled], slack[0], count = word, spare, int(spare >= 0)
        for n in range(len(offsets) * count):
            at, earlier = np.uint64(column + offsets[n]), count
            for own in range(n_classes if margins[at] <= spare else 0):
                loss, change = losses[own, at], (own - leaders[at]) * digits[n]
                for k in range(earlier if (loss <= spare) & (change != 0) else 0):
                    words[np.uint64(filled + count)] = words[np.uint64(filled + k)] + change
                    slack[np.uint64(count)] = slack[k] - loss
                    count += (slack[k] >= loss) & (count < MOST_WORDS)
        for k in range(filled, filled + count):
            out[1, np.uint64(k)] = column
        filled, column = filled + count, column + 1
    place[0] = column if column < n_columns - offsets[-1] else n_columns
    return filled


@kernel("void(i1[::1], i8[::1], i8, i4[::1])")
def number_words(classes: Scores, offsets: Ints, n_classes: int, out: Places) -> None:
    """The word that begins at each place. `out` comes full of NO_WORD."""
    end = len(classes) - offsets[-1]
    for first in range(0, end, BLOCK):
        words = out[first : min(first + BLOCK, end)]
        for offset in offsets:
            own = classes[first + offset :]
            for t in range(len(words)):
                unknown = np.int32(words[t] | own[t]) >> 31  # -1 if either is negative, else 0
                words[t] = np.int32(words[t] * n_classes + own[t]) | unknown
        words += 1


@kernel("void(i1[::1], i8, u8[::1])")
def pack_flanks(classes: Scores, span: int, out: Flanks) -> None:
    """For the word of `span` letters that begins at each place."""
    packed = np.uint64(0)
    for t in range(-span - FLANK, len(classes)):
        before, after = t - 1, t + span + FLANK - 1  # the letters that come into view
        entering = _SLICED[classes[before] & 15 if before >= 0 else 15] << np.uint64(FLANK)
        entering |= _SLICED[classes[after] & 15 if 0 <= after < len(classes) else 15]
        packed = packed << np.uint64(1) & _STAYING | entering
        if t >= 0:
            out[t] = packed


@kernel("i8(i4[::1], u8[::1], i4[::1], i4[::1], u8[::1], i8, i8, i8[::1], i4[:, ::1])")
def find_seeds(
    words: Places,
    around: Flanks,
    slots: Places,
    entries: Places,
    expected: Flanks,
    matches: int,
    most: int,
    place: Ints,
    out: Places,
) -> int:
    """Fill out with the columns and places of seeds whose flanks match, from `place` on."""
    columns, places, filled, t = out[0], out[1], 0, place[0]
    while t < len(words) and filled + most < len(columns):
        # The index is far larger than the cache, and each look-up needs the one before it.
        if t + 2 * AHEAD < len(words):
            prefetch(slots, words[np.uint64(t + 2 * AHEAD)])
            coming = slots[np.uint64(words[np.uint64(t + AHEAD)])]
            for line in range(LINES):
                prefetch(expected, coming + 8 * line)
                prefetch(entries, coming + 8 * line)
        word, own = np.uint64(words[np.uint64(t)]), around[np.uint64(t)]
        entry, end = np.int64(slots[word]), slots[word + np.uint64(1)]
        stride = 1 if end - entry <= most else (end - entry) // most + 1
        while entry < end:
            differ = expected[np.uint64(entry)] ^ own
            differ |= differ >> np.uint64(32)
            differ |= differ >> np.uint64(16)
            columns[np.uint64(filled)], places[np.uint64(filled)] = entries[np.uint64(entry)], t
            filled += _MATCHES[np.uint16(differ)] >= matches
            entry += stride
        t += 1
    place[0] = t
    return filled
