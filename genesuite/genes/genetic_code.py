"""NCBI's genetic codes, from Biopython's tables."""

import itertools
import re
from dataclasses import dataclass
from functools import cache

import numpy as np
from Bio.Data import CodonTable, IUPACData

from genesuite.arrays import Bools, Codes
from genesuite.genes.sequence import word_code

TABLES = tuple(sorted(CodonTable.unambiguous_dna_by_id))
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
        codons = (letters[i : i + 3] for i in range(0, len(letters) - 2, 3))
        return "".join([self.residues.get(codon) or self._agreed(codon) for codon in codons])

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
    choices = (IUPACData.ambiguous_dna_values[letter] for letter in codon)
    return list(map("".join, itertools.product(*choices)))


@cache
def genetic_code(table: int = 1) -> GeneticCode:
    if table not in TABLES:
        raise ValueError(f"NCBI has no genetic code {table}")
    source = CodonTable.unambiguous_dna_by_id[table]
    residues = source.forward_table | dict.fromkeys(source.stop_codons, "*")
    is_stop = np.zeros(125, dtype=bool)
    is_stop[[word_code(codon) for codon in source.stop_codons]] = True
    dual_use = tuple(codon for codon in source.stop_codons if codon in source.forward_table)
    return GeneticCode(table, residues, is_stop, dual_use)
