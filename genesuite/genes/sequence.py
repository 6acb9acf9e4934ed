"""A nucleotide sequence, as letters and as numbers."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Codes

LETTERS = "ACGTRYKMBVDHSWN"
A, C, G, T, N = range(5)  # any ambiguous letter counts as N
END_WORD = 21  # bases; the least overlap that assemblers leave, and too many to recur by chance
END_WORD_KINDS = 3  # of base in that word; with fewer it is a simple repeat

_COMPLEMENT = str.maketrans(LETTERS, "TGCAYRMKVBHDSWN")
_NUMBERS = bytes("ACGT".index(chr(i)) if chr(i) in "ACGT" else N for i in range(256))
_NOT_LETTERS = str.maketrans("", "", LETTERS)


@dataclass(frozen=True)
class Sequence:
    """`letters` may be given in either case and with U; they are kept as upper-case DNA.

    Which of them were in lower case, the usual mark of repeats, is kept as one bit for each.
    """

    name: str
    letters: str
    circular: bool = False
    soft_mask: bytes = field(default=b"", compare=False, repr=False)  # empty without lower case

    def __post_init__(self) -> None:
        if not self.letters.translate(_NOT_LETTERS):
            return
        object.__setattr__(self, "soft_mask", lower_case_bits(self.letters))
        object.__setattr__(self, "letters", self.letters.upper().replace("U", "T"))
        if other := self.letters.translate(_NOT_LETTERS):
            raise ValueError(f"{self.name}: {other[0]!r} is not a nucleotide")

    @classmethod
    def of_checked(cls, name: str, letters: str, circular: bool, soft_mask: bytes = b"") -> Self:
        """For a reader whose letters are valid and in upper case, to save a pass over them."""
        sequence = cls(name, "", circular, soft_mask)
        object.__setattr__(sequence, "letters", letters.replace("U", "T"))
        return sequence

    def __len__(self) -> int:
        return len(self.letters)

    def cut(self, start: int, end: int) -> str:
        """The letters from start to end, going on round the origin past the last one."""
        if end <= len(self):
            return self.letters[start:end]
        return (self.letters * (end // len(self) + 1))[start:end]

    def masked(self, start: int, end: int) -> Bools:
        """Whether each letter from start to end was given in lower case."""
        bits = np.frombuffer(self.soft_mask[start // 8 : end // 8 + 1] or b"\0", dtype=np.uint8)
        return np.unpackbits(bits, count=start % 8 + end - start)[start % 8 :].view(bool)

    def ends_overlap(self) -> bool:
        """Whether a circle ends with its own beginning, as assemblers leave it."""
        first = self.letters[:END_WORD]
        if not self.circular or len(set(first) - {"N"}) < END_WORD_KINDS:
            return False
        again = self.letters.rfind(first, len(self) // 2)
        return again > 0 and self.letters.startswith(self.letters[again:])

    def reverse_complement(self) -> Self:
        mask = self.soft_mask and np.packbits(self.masked(0, len(self))[::-1]).tobytes()
        return replace(self, letters=reverse_complement(self.letters), soft_mask=mask)


def lower_case_bits(letters: str) -> bytes:
    """One bit for each letter, or nothing if none is in lower case."""
    bits = np.packbits(np.frombuffer(letters.encode(), dtype=np.uint8) >= ord("a"))
    return bits.tobytes() if bits.any() else b""


def reverse_complement(letters: str) -> str:
    return letters.translate(_COMPLEMENT)[::-1]


def encode(letters: str) -> Bases:
    """Upper-case letters as A, C, G, T and N."""
    return np.frombuffer(letters.encode().translate(_NUMBERS), dtype=np.uint8)


def other_strand(bases: Bases) -> Bases:
    """The reverse complement, in which N stays N."""
    return np.where(bases == N, N, T - bases).astype(np.uint8)[::-1].copy()


def word_codes(bases: Bases, length: int, first: int = 0) -> Codes:
    """For each position, the word that begins `first` bases after it, as a number in base 5.

    Bases beyond either end count as N.
    """
    before, after = max(0, -first), max(0, first + length)
    padded = np.full(before + len(bases) + after, N, dtype=np.uint8)
    padded[before : before + len(bases)] = bases
    codes = np.zeros(len(bases), dtype=np.uint32)
    for offset in range(before + first, before + first + length):
        codes *= 5
        codes += padded[offset : offset + len(bases)]
    return codes


def word_code(word: str) -> int:
    """The number that `word_codes` gives this word."""
    return int("".join(map(str, encode(word))), 5)
