"""Short sequence signals, as the literature describes them. Nothing here is fitted."""

import itertools
from functools import cache

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import A, C, G, N, T, word_code
from genesuite.hmm.jit import kernel
from genesuite.signals.splicing import SiteProfile
from genesuite.signals.strand import Strand, base_at


def _words(*words: str) -> Bools:
    table = np.zeros(125, dtype=bool)
    table[[word_code(word) for word in words]] = True
    return table


# A slippery site is X XXY YYZ, spaced by the codons before the shift. XXX may be imperfect.
_XXX = _words("AAA", "CCC", "GGG", "TTT", "GGA", "GGT", "GTT", "GAA", "TCC")
_YYY = _words("AAA", "TTT")
TAA, TAG, TGA = map(word_code, ("TAA", "TAG", "TGA"))


def slips_at(codons: Ints, site: int) -> bool:
    """Whether this is the Z of a slippery site: the base that a -1 frameshift reads twice.

    The XXY YYZ of one site can spell a second site a codon earlier (G UUU UUA AAC in SARS-CoV-2).
    Ribosomes slip at the later one, unless its Z is G.
    """
    if site < 6 or not _is_heptamer(codons[site - 6], codons[site - 3], codons[site] // 25):
        return False
    later = codons[site + 3] // 25 if site + 3 < len(codons) else N
    return later == G or not _is_heptamer(codons[site - 3], codons[site], later)


def may_slip_after(codon: int) -> bool:
    """Whether it can be the YYY of a slippery site: a quick test before `slips_at`."""
    return bool(_YYY[codon])


def _is_heptamer(xxx: int, yyy: int, z: int) -> bool:
    return bool(_XXX[xxx] and may_slip_after(yyy) and z != N)


def slippery_sites(strand: Strand) -> Ints:
    return _slippery_sites(strand.codons)


@kernel("i8[::1](i8[::1])")
def _slippery_sites(codons: Ints) -> Ints:
    sites = range(3, len(codons))
    return np.array([at for at in sites if may_slip_after(codons[at - 3]) and slips_at(codons, at)])


def is_leaky_stop(stop: int, next_codon: int) -> bool:
    """UAG G (retroviruses, tombusviruses), UAG CA (tobamoviruses) or UGA C (alphaviruses)."""
    if stop == TGA:
        return next_codon // 25 == C
    return stop == TAG and (next_codon // 25 == G or next_codon // 5 == 5 * C + A)


_PAIRS = np.full((5, 5), -4.0)
for _a, _b, _strength in (G, C, 3.0), (A, T, 1.5), (G, T, 0.5):
    _PAIRS[_a, _b] = _PAIRS[_b, _a] = _strength
_NEAREST, _FARTHEST = 5, 9  # bases from a slippery site to the stem that stalls the ribosome
_STEM = 14  # its most pairs
_LOOP = 3  # the fewest bases between its two sides
_REACH = 90  # bases within which it closes
_TYPICAL_STEM, _STEM_SPREAD = 12, 5  # of the best stem after a random site


def stem_after(bases: Bases, site: int) -> float:
    """The best ungapped stem that opens 5 to 9 bases after the site and closes within 90.

    It is given in standard deviations from that of a random site.
    """
    # [base, offset]: how well it pairs with the base there. Offsets count back from the farthest.
    partner = np.empty((N + 1, _REACH))
    for offset in range(_REACH):
        for base in range(N + 1):
            partner[base, offset] = _PAIRS[base, base_at(bases, site + _REACH - offset)]
    best = np.zeros(_REACH - _STEM)  # by the offset at which a stem closes
    for left in range(_NEAREST, _FARTHEST + 1):
        total = np.zeros(_REACH - _STEM)
        for rung in range(_STEM):
            pairs = partner[base_at(bases, site + 1 + left + rung), rung:]
            for right in range(min(len(total), _REACH - left - _LOOP - 1 - 2 * rung)):
                total[right] += pairs[right]
                best[right] = max(best[right], total[right])
    return (float(best.max()) - _TYPICAL_STEM) / _STEM_SPREAD


@kernel("f8[::1](u1[::1], i8[::1])")
def stems_after(bases: Bases, sites: Ints) -> Floats:
    return np.array([stem_after(bases, site) for site in sites])


def _profile(first_offset: int, percentages: Ints) -> SiteProfile:
    """In bits against even bases. A base that never occurs, or is unknown, rules a site out."""
    bits = np.log2(np.pad(percentages, ((0, 0), (0, 1))).clip(1e-3) / 25)
    return SiteProfile(first_offset, bits)


# The splice donor MAG|GURAGU: rounded percentages of A, C, G and U in vertebrate introns.
_DONOR = np.array(
    [
        [33, 37, 18, 12],
        [60, 13, 14, 13],
        [9, 3, 81, 7],
        [0, 0, 100, 0],
        [0, 0, 0, 100],
        [53, 3, 42, 2],
        [71, 8, 12, 9],
        [7, 6, 82, 5],
        [16, 17, 21, 46],
    ]
)
DONOR = _profile(-3, _DONOR)

# The splice acceptor, likewise: ten bases rich in pyrimidines, then NYAG|G.
_ACCEPTOR = np.array(
    [
        *[[10, 32, 10, 48]] * 10,
        [24, 29, 22, 25],
        [5, 65, 1, 29],
        [100, 0, 0, 0],
        [0, 0, 100, 0],
        [25, 14, 50, 11],
    ]
)
ACCEPTOR = _profile(-14, _ACCEPTOR)

# Kyte & Doolittle's hydropathy of each amino acid.
_HYDROPATHY = dict(
    zip(
        "IVLFCMAGTSWYPHEQDNKR",
        (
            *(4.5, 4.2, 3.8, 2.8, 2.5, 1.9, 1.8, -0.4, -0.7, -0.8),
            *(-0.9, -1.3, -1.6, -3.2, -3.5, -3.5, -3.5, -3.5, -3.9, -4.5),
        ),
        strict=True,
    )
)
HELIX = 57  # bases that code for one pass through a membrane


@cache
def _residues(code: GeneticCode) -> list[str]:
    return [code.translate("".join(codon)) for codon in itertools.product("ACGTN", repeat=3)]


@cache
def codons_of(code: GeneticCode, residues: str) -> Bools:
    """[codon]: whether it gives one of these residues."""
    return np.isin(_residues(code), list(residues))


@cache
def codon_hydropathy(code: GeneticCode) -> Floats:
    return np.array([_HYDROPATHY.get(residue, 0.0) for residue in _residues(code)])


def peak_hydropathy(codons: Ints, hydropathy: Floats, begin: int, end: int) -> float:
    """The mean hydropathy of the most hydrophobic 19 codons from begin to end."""
    window, peak = 0.0, -np.inf
    for at in range(begin, end, 3):
        window += hydropathy[codons[at]]
        if at + 3 - HELIX >= begin:
            peak = max(peak, window)
            window -= hydropathy[codons[at + 3 - HELIX]]
    return peak / (HELIX // 3)
