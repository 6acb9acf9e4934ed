"""The numbered lines of bases that end a GenBank or EMBL record.

Biopython writes them ten letters at a time, which takes minutes for a large genome.
"""

import numpy as np

from genesuite.arrays import Bases, Ints

BLOCK, BLOCKS = 10, 6  # letters, and blocks of them in a line
LINE = BLOCK * BLOCKS
SPACE = ord(" ")


def genbank_lines(letters: str) -> bytes:
    """Each line begins with the number of its first base."""
    blocks = _blocks(letters)
    numbers = _right_aligned(np.arange(len(blocks)) * LINE + 1, least_width=9)
    return b"ORIGIN\n" + _as_lines(numbers, blocks).rstrip() + b"\n" * bool(letters)


def embl_lines(letters: str, is_dna: bool) -> bytes:
    """Each line ends with the number of its last base. Only DNA has its bases counted."""
    blocks, header = _blocks(letters), "SQ   "
    if is_dna:
        counts = {base: np.count_nonzero(blocks == ord(base.lower())) for base in "ACGT"}
        stated = {"BP": len(letters), **counts, "other": len(letters) - sum(counts.values())}
        header += " ".join(["Sequence", *(f"{count} {name};" for name, count in stated.items())])
    ends = np.minimum((np.arange(len(blocks)) + 1) * LINE, len(letters))
    indent = np.full((len(blocks), 4), SPACE, dtype=np.uint8)
    return f"{header}\n".encode() + _as_lines(indent, blocks, _right_aligned(ends, least_width=10))


def _blocks(letters: str) -> Bases:
    """[line, column]: in lower case, with a space before each block."""
    n_lines = -(-len(letters) // LINE)
    padded = np.frombuffer(letters.encode().lower().ljust(n_lines * LINE), dtype=np.uint8)
    blocks = np.full((n_lines * BLOCKS, 1 + BLOCK), SPACE, dtype=np.uint8)
    blocks[:, 1:] = padded.reshape(-1, BLOCK)
    return blocks.reshape(n_lines, BLOCKS * (1 + BLOCK))


def _right_aligned(numbers: Ints, least_width: int) -> Bases:
    """[number, column]. All get more columns if the largest needs them."""
    width = max(least_width, len(str(numbers.max(initial=0))))
    digits, rest = np.full((len(numbers), width), SPACE, dtype=np.uint8), numbers
    for column in digits.T[::-1]:
        column[:] = np.where(rest > 0, rest % 10 + ord("0"), SPACE)
        rest = rest // 10
    return digits


def _as_lines(*parts: Bases) -> bytes:
    return np.hstack([*parts, np.full((len(parts[0]), 1), ord("\n"), dtype=np.uint8)]).tobytes()
