"""A strand's letters as numbers, and the kernels that read codons in them.

Ambiguous letters keep numbers of their own, since TAR is a stop and TAN is not.
"""

import itertools
from functools import cache

import numpy as np

from genesuite.arrays import Bases, Bools, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import LETTERS, reverse_complement
from genesuite.hmm.jit import kernel
from genesuite.methods.evigan.chains import Chains

BLANK = len(LETTERS)  # between the regions of a batch, and beyond its ends
WALL = BLANK + 1  # three of these are a stop, which keeps each open frame within its region
RADIX = WALL + 1
_ATG = (LETTERS.index("A") * RADIX + LETTERS.index("T")) * RADIX + LETTERS.index("G")
_HAS_ATG = 3  # the column, after those of the three phases, that tells of a chain's first codon
_NUMBERS = {
    1: bytes.maketrans(LETTERS.encode(), bytes(range(BLANK))),
    -1: bytes.maketrans(reverse_complement(LETTERS)[::-1].encode(), bytes(range(BLANK))),
}


def as_numbers(letters: str, strand: int = 1) -> bytes:
    """On strand -1, those of the reverse complement."""
    return letters.encode().translate(_NUMBERS[strand])[::strand]


@cache
def code_of(word: str) -> int:
    return sum(number * RADIX**place for place, number in enumerate(as_numbers(word)[::-1]))


@cache
def stop_words(code: GeneticCode) -> tuple[str, ...]:
    return tuple(word for word, residue in code.residues.items() if residue == "*")


@cache
def stop_table(code: GeneticCode) -> Bases:
    """By `code_of` a codon: 1 if it is a stop however it is read."""
    table = np.zeros((RADIX, RADIX, RADIX), dtype=np.uint8)
    table[WALL, WALL, WALL] = 1
    firsts = {word[0] for word in stop_words(code)}
    words = list(map("".join, itertools.product(firsts, LETTERS, LETTERS)))
    for word, residue in zip(words, code.translate("".join(words)), strict=True):
        table[tuple(as_numbers(word))] = residue == "*"
    return table.ravel()


def words_at(letters: Bases, positions: Ints, length: int) -> Ints:
    """The `code_of` the word that begins at each position."""
    codes = np.empty(positions.size, dtype=np.int64)
    _read_words(letters, positions.ravel(), length, codes)
    return codes.reshape(positions.shape)


def starts_and_stops(letters: Bases, stops: Bases, lane: int) -> tuple[Ints, Ints]:
    """Where each ATG begins, and where each stop codon ends, plus `lane` times its frame."""
    found, counts = np.empty((2, len(letters) + 1), dtype=np.int64), np.zeros(2, dtype=np.int64)
    _find_codons(letters, stops, lane, found, counts)
    return found[0, : counts[0]].copy(), found[1, : counts[1]].copy()


def first_stops(letters: Bases, stops: Bases, chains: Chains) -> tuple[Ints, Bools]:
    """[chain, phase]: the spliced bases to the end of the first stop, or else 0. Also whether
    each chain begins with ATG."""
    found = np.zeros((len(chains), _HAS_ATG + 1), dtype=np.int64)
    _find_first_stops(letters, stops, chains.left, chains.right, chains.sizes, _room(chains), found)
    return found[:, :_HAS_ATG], found[:, _HAS_ATG] > 0


def longest_frames(letters: Bases, stops: Bases, chains: Chains) -> Ints:
    """[chain, begin or end]: in spliced bases, the first longest run from an ATG through a stop."""
    found = np.zeros((len(chains), 2), dtype=np.int64)
    _find_longest(letters, stops, chains.left, chains.right, chains.sizes, _room(chains), found)
    return found


def _room(chains: Chains) -> Bases:
    """Enough for the spliced letters of any one of them."""
    return np.empty(chains.lengths.max(initial=0), dtype=np.uint8)


def codon_at(letters: Bases, at: int, radix: int) -> np.uint64:
    """For kernels, which need not wrap an unsigned index around."""
    first, second = letters[np.uint64(at)], letters[np.uint64(at + 1)]
    return np.uint64((first * radix + second) * radix + letters[np.uint64(at + 2)])


def _splice(letters: Bases, left: Ints, right: Ints, spliced: Bases) -> int:
    """Returns the number of letters."""
    length = 0
    for exon in range(len(left)):
        own, target = letters[left[exon] : right[exon]], spliced[length:]
        for at in range(len(own)):
            target[at] = own[at]
        length += len(own)
    return length


@kernel("void(u1[::1], i8[::1], i8, i8[::1])")
def _read_words(letters: Bases, positions: Ints, length: int, codes: Ints) -> None:
    for n in range(len(positions)):
        code = 0
        for at in range(positions[n], positions[n] + length):
            code = code * RADIX + (int(letters[at]) if 0 <= at < len(letters) else BLANK)
        codes[n] = code


@kernel("void(u1[::1], u1[::1], i8, i8[:, ::1], i8[::1])")
def _find_codons(letters: Bases, is_stop: Bases, lane: int, found: Ints, counts: Ints) -> None:
    """Each position is written, and kept only if it counts, which spares all branches."""
    starts = stops = 0
    for frame in range(3):
        for at in range(frame, len(letters) - 2, 3):
            codon, key = codon_at(letters, at, RADIX), frame * lane + at
            found[0, np.uint64(starts)], found[1, np.uint64(stops)] = key, key + 3
            starts += int(codon == np.uint64(_ATG))
            stops += is_stop[codon]
    counts[0], counts[1] = starts, stops


_ON_CHAINS = "void(u1[::1], u1[::1], i8[::1], i8[::1], i8[::1], u1[::1], i8[:, ::1])"


@kernel(_ON_CHAINS)
def _find_first_stops(
    letters: Bases,
    is_stop: Bases,
    left: Ints,
    right: Ints,
    sizes: Ints,
    spliced: Bases,
    found: Ints,
) -> None:
    after = 0
    for chain in range(len(sizes)):
        first, after = after, after + sizes[chain]
        length = _splice(letters, left[first:after], right[first:after], spliced)
        found[chain, _HAS_ATG] = length >= 3 and codon_at(spliced, 0, RADIX) == np.uint64(_ATG)
        for phase in range(3):
            for at in range(phase, length - 2, 3):
                if is_stop[codon_at(spliced, at, RADIX)]:
                    found[chain, phase] = at + 3
                    break


@kernel(_ON_CHAINS)
def _find_longest(
    letters: Bases,
    is_stop: Bases,
    left: Ints,
    right: Ints,
    sizes: Ints,
    spliced: Bases,
    found: Ints,
) -> None:
    after = 0
    for chain in range(len(sizes)):
        first, after = after, after + sizes[chain]
        length = _splice(letters, left[first:after], right[first:after], spliced)
        for frame in range(3):
            begin = -1
            for at in range(frame, length - 2, 3):
                codon = codon_at(spliced, at, RADIX)
                if begin < 0 and codon == np.uint64(_ATG):
                    begin = at
                elif begin >= 0 and is_stop[codon]:
                    gain = at + 3 - begin - (found[chain, 1] - found[chain, 0])
                    if gain > 0 or (gain == 0 and begin < found[chain, 0]):
                        found[chain, 0], found[chain, 1] = begin, at + 3
                    begin = -1
