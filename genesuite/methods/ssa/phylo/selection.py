"""What a change does to the protein of each frame, and how readily selection lets it stay.

A *slot* is a strand and a codon position: bits 0 to 2 for the strand that is being read, and 3
to 5 for the other. A base's slots say how the genes that are already known constrain it.
"""

import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.gene import Gene
from genesuite.genes.genetic_code import GeneticCode

# The factor on a change of amino acid is this, times exp(LIKENESS * its BLOSUM62 score).
REPLACEMENT, LIKENESS, NONSENSE = 0.2, 0.5, 0.02

DIGITS = np.arange(4**5)[:, None] >> np.arange(8, -1, -2) & 3  # [word, place]
MIDDLE = DIGITS[:, 2].copy()
REVERSED = (3 - DIGITS) @ 4 ** np.arange(5)  # each word's reverse complement
# [word, base]: the word with that base in the middle
CHANGED = (np.arange(4**5) & ~0b110000)[:, None] | np.arange(4) << 4
# [word, slot]: the codon that holds the middle base
_FORWARD = np.arange(4**5)[:, None] >> 2 * np.arange(3) & 63
CODON = np.hstack([_FORWARD, _FORWARD[REVERSED]])
IN_SLOT = (np.arange(64)[:, None] >> np.arange(6) & 1).astype(bool)  # [set of slots, slot]


@dataclass(frozen=True, eq=False)
class Effects:
    is_stop: Bools  # [word, slot]
    alters: Bools  # [word, new base, slot]: the amino acid
    stops: Bools  # it makes a stop codon
    log_factor: Floats  # for the amino acid; 0 where there is none before or after


@cache
def effects_of(code: GeneticCode) -> Effects:
    from Bio.Align.substitution_matrices import load

    residues = [code.residues["".join(codon)] for codon in itertools.product("ACGT", repeat=3)]
    blosum = load("BLOSUM62")
    places = [blosum.alphabet.index(residue) for residue in residues]
    likeness = np.array(blosum)[np.ix_(places, places)]
    residue = np.array(residues)
    before, after = CODON[:, None], CODON[CHANGED]
    was_stop, is_stop = residue[before] == "*", residue[after] == "*"
    alters = residue[before] != residue[after]
    factor = np.minimum(np.log(REPLACEMENT) + LIKENESS * likeness[before, after], 0)
    return Effects(
        is_stop=np.ascontiguousarray(was_stop[:, 0]),
        alters=alters,
        stops=np.ascontiguousarray(is_stop & ~was_stop),
        log_factor=np.ascontiguousarray(factor * (alters & ~was_stop & ~is_stop)),
    )


def slots_of(genes: Iterable[Gene], sign: int, size: int) -> Ints:
    """The slots of each base along one strand."""
    slots = np.zeros(size, dtype=np.int64)
    for gene in genes:
        positions = gene.positions(size)
        for place in range(3):
            slots[positions[place::3]] |= 1 << place + 3 * (gene.strand != sign)
    return slots[::sign]
