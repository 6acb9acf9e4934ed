"""Checks on the letters of a sequence, whichever format they came in."""

import string
from collections.abc import Callable

from genesuite.errors import InputError, warn
from genesuite.genes.sequence import LETTERS

# Sees a record's id and its growing length while it is read, and raises if that is too much.
Watch = Callable[[str, int], None]

LEAST_PLAIN = 0.6  # the share of plain bases below which letters are taken for a protein
SHORT = 50  # letters; so few may all be ambiguity codes, as in a primer

_LAYOUT = str.maketrans("", "", string.digits + string.whitespace + "\N{NO-BREAK SPACE}")
_GAP_MARKS = "-.~"
_UNKNOWN = str.maketrans(dict.fromkeys(_GAP_MARKS + "X?", "N"))
_PLAIN_BYTES = b"ACGTUN"
_PLAIN = str.maketrans("", "", _PLAIN_BYTES.decode())
_VALID = str.maketrans("", "", LETTERS + "U")
_RESIDUES = set(string.ascii_uppercase + "*")


def no_limit(name: str, size: int) -> None:
    """The `Watch` that lets every record pass."""


def without_layout(text: str) -> str:
    return text.translate(_LAYOUT)


def clean_letters(text: str, place: str) -> str:
    """Drop spaces and position numbers, make unknown bases N, and refuse what is not DNA or RNA."""
    if text.isascii() and not text.encode().translate(None, _PLAIN_BYTES):
        return text
    given = without_layout(text).upper()
    if not given.translate(_PLAIN):
        return given
    letters, rest = given.translate(_UNKNOWN), given.translate(_PLAIN)
    unusual = rest.translate(_UNKNOWN).translate(_PLAIN)
    other, plain = unusual.translate(_VALID), len(letters) - len(unusual)
    like_protein = plain < LEAST_PLAIN * len(letters) and set(other) <= _RESIDUES
    if like_protein and (other or len(letters) > SHORT):
        raise InputError(f"{place} is a protein sequence, but nucleotides are needed")
    if other:
        cure = "begin each header on a line of its own" if ">" in other else "remove it or use N"
        position = letters.index(other[0]) + 1
        found = repr(other[0]) if other[0].isprintable() else "a byte that is no letter"
        raise InputError(f"{place} has {found}, not a nucleotide, at base {position}; {cure}")
    if marks := sum(map(rest.count, _GAP_MARKS)):
        warn(
            f"{place} has {marks} gap characters, which count as unknown bases; "
            "if they come from an alignment, remove them first"
        )
    return letters
