"""NCBI's genetic codes. Biopython's would take 40 ms to import, so a test compares them."""

import itertools
import re
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from genesuite.arrays import Bools, Codes
from genesuite.genes.sequence import LETTERS, encode, word_code

_STANDARD = "FFLLSSSSYY**CC*WLLLLPPPPHHQQRRRRIIIMTTTTNNKKSSRRVVVVAAAADDEEGGGG"  # TTT, TTC, TTA, ...
# By table, the codons that it reads otherwise.
_CHANGES = {
    1: "",
    2: "AGA=* AGG=* ATA=M TGA=W",
    3: "ATA=M CTA=T CTC=T CTG=T CTT=T TGA=W",
    4: "TGA=W",
    5: "AGA=S AGG=S ATA=M TGA=W",
    6: "TAA=Q TAG=Q",
    9: "AAA=N AGA=S AGG=S TGA=W",
    10: "TGA=C",
    11: "",
    12: "CTG=S",
    13: "AGA=G AGG=G ATA=M TGA=W",
    14: "AAA=N AGA=S AGG=S TAA=Y TGA=W",
    15: "TAG=Q",
    16: "TAG=L",
    21: "AAA=N AGA=S AGG=S ATA=M TGA=W",
    22: "TAG=L TCA=*",
    23: "TTA=*",
    24: "AGA=S AGG=K TGA=W",
    25: "TGA=G",
    26: "CTG=A",
    27: "TAA=Q TAG=Q",
    28: "",
    29: "TAA=Y TAG=Y",
    30: "TAA=E TAG=E",
    31: "TGA=W",
    32: "TAG=W",
    33: "AGA=S AGG=K TAA=Y TGA=W",
}
_DUAL_USE = {27: ("TGA",), 28: ("TAA", "TAG", "TGA"), 31: ("TAA", "TAG")}
_READINGS = "A C G T AG CT GT AC CGT ACG AGT ACT CG AT ACGT"  # of each of LETTERS
TABLES = tuple(_CHANGES)
_UNKNOWN = re.compile("X")
_PARTLY_KNOWN = re.compile("[^ACGTN]")


@dataclass(frozen=True, eq=False)
class GeneticCode:
    table: int
    residues: dict[str, str]  # by plain codon
    is_stop: Bools  # by `word_code` of the codon
    dual_use: tuple[str, ...]  # stop codons that this code also reads as amino acids

    def __reduce__(self) -> tuple[object, ...]:
        """There is one object for each table, also in results that come from a worker."""
        return genetic_code, (self.table,)

    def translate(self, letters: str) -> str:
        """Translate whole codons, giving * for a stop and X where the residue is unknown."""
        bases = encode(letters[: len(letters) // 3 * 3])
        codes = 25 * bases[0::3] + 5 * bases[1::3] + bases[2::3]  # as `word_code` gives them
        residues = codes.tobytes().translate(self.residue_by_code).decode()
        if "X" not in residues:
            return residues
        return _UNKNOWN.sub(lambda x: self._agreed(letters[3 * x.start() : 3 * x.end()]), residues)

    @cached_property
    def residue_by_code(self) -> bytes:
        """The letter for each `word_code`; X for a codon with an ambiguous base."""
        table = bytearray(b"X" * 256)
        for codon, residue in self.residues.items():
            table[word_code(codon)] = ord(residue)
        return bytes(table)

    def stops(self, letters: str, codons: Codes) -> Bools:
        """Where a stop begins, given each position's codon code."""
        found = self.is_stop[codons]
        found[self.ambiguous_stops(letters)] = True
        return found

    def may_stop(self, codon: str) -> bool:
        """Whether some reading of an ambiguous codon is a stop."""
        return "*" in self._meanings(codon)

    def _meanings(self, codon: str) -> set[str]:
        return {self.residues[reading] for reading in _readings(codon)}

    def _agreed(self, codon: str) -> str:
        meanings = self._meanings(codon)
        return meanings.pop() if len(meanings) == 1 else "X"

    def ambiguous_stops(self, letters: str) -> list[int]:
        """Where a codon begins that is a stop however it is read: TAR is one, and TAN is not."""
        return [
            start
            for match in _PARTLY_KNOWN.finditer(letters)
            for start in range(max(0, match.start() - 2), match.end())
            if self.translate(letters[start : start + 3]) == "*"
        ]


@cache
def _readings(codon: str) -> list[str]:
    """The plain codons that an ambiguous one may stand for."""
    choices = (_READINGS.split()[LETTERS.index(letter)] for letter in codon)
    return list(map("".join, itertools.product(*choices)))


@cache
def genetic_code(table: int = 1) -> GeneticCode:
    if table not in TABLES:
        raise ValueError(f"NCBI has no genetic code {table}")
    residues = dict(zip(map("".join, itertools.product("TCAG", repeat=3)), _STANDARD, strict=True))
    residues |= {change[:3]: change[-1] for change in _CHANGES[table].split()}
    is_stop = np.zeros(word_code("NNN") + 1, dtype=bool)
    is_stop[[word_code(codon) for codon, residue in residues.items() if residue == "*"]] = True
    return GeneticCode(table, residues, is_stop, _DUAL_USE.get(table, ()))
