"""What a first parse shows of each contig: its codons, how its genes end, and its triplets.

These counts tell organisms apart, and their genetic codes.
"""

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.finder import coding
from genesuite.finder.assembly import BROKEN, CODONS, N_CODONS, UNKNOWN
from genesuite.finder.coding import Singles
from genesuite.finder.training import Parsed, Trainer
from genesuite.hmm.jit import kernel

STOPS = "TAA", "TAG", "TGA"
LEVELS = np.array([1.5, 4.0])  # coding scores from which a gene may go on over a stop, and does
N_LEVELS = len(LEVELS) + 1
# The columns of the counts, in blocks.
IN_GENES = slice(0, 64)  # codons
ENDS = slice(64, 73)  # [stop codon, level]
TRIPLETS = slice(73, 137)  # in all six frames
GAINED = slice(137, 139)  # the bases that genes gain if TGA is read, and the rest; see `codes`
CODING = 139  # the bases in genes
WIDTH = CODING + 1
LIKELY = 0.1  # the probability from which an ORF is counted
BESIDE_STOP = 180  # bases that are looked at
# The shares of those levels at a codon that is read, as in two mycoplasmas, and at a true stop.
IF_READ, IF_STOP = np.array([0.38, 0.29, 0.33]), np.array([0.86, 0.12, 0.02])
PRIOR_ENDS = 50  # true stops that IF_STOP counts as
POSSIBLE = 5.0  # log odds from which a stop codon may well be read through
USUAL_TABLE = 11
_STOP_CODONS = np.array([CODONS.index(codon) for codon in STOPS])


def count_usage(trainer: Trainer, seed: Parsed) -> Floats:
    """[contig, WIDTH]"""
    assembly, candidates = trainer.assembly, seed.candidates
    at_home = assembly.is_home(candidates.begin)
    genes = candidates.likeliest(seed.posterior, LIKELY).candidate
    contigs = assembly.contig_of(assembly.forward_span(candidates.begin, candidates.end)[0])
    genes = genes[at_home[genes]]
    begin, last, contig = candidates.begin[genes], candidates.last[genes], contigs[genes]
    coded = seed.posterior * (candidates.end - candidates.begin) * at_home
    every = np.arange(len(assembly.sequences))
    in_genes, triplets = np.zeros((2, len(every), N_CODONS))
    _count_codons(assembly.codons, begin + 3, last, 3, contig, in_genes)
    ends = assembly.offsets + assembly.sizes
    _count_codons(assembly.codons, assembly.offsets, ends, 1, every, triplets)
    return np.hstack(
        [
            in_genes[:, :UNKNOWN],
            _count_ends(trainer, candidates.orf[genes], contig),
            triplets[:, :UNKNOWN] + triplets[:, coding.MIRROR],
            np.zeros((len(every), 2)),
            np.bincount(contigs, coded, len(every)).round()[:, None],
        ]
    )


def _count_ends(trainer: Trainer, orf: Ints, contig: Ints) -> Ints:
    """[contig, ENDS], for the stop codons on either side of these ORFs."""
    assembly, scores = trainer.assembly, trainer.generic
    stops = np.append(assembly.orfs.stop[orf], assembly.orfs.begin[orf] - 3)
    stops, first = np.unique(stops, return_index=True)
    which, kind = np.nonzero(assembly.codons[stops, None] == _STOP_CODONS)
    weaker = np.empty(len(which))
    goes_on = ~assembly.is_stop & (np.arange(N_CODONS) != BROKEN)
    _weaker_sides(assembly.codons, goes_on, scores, stops[which], weaker)
    cells = (np.tile(contig, 2)[first[which]] * len(STOPS) + kind) * N_LEVELS
    size = len(assembly.sequences)
    counts = np.bincount(
        cells + LEVELS.searchsorted(weaker), minlength=size * len(STOPS) * N_LEVELS
    )
    return counts.reshape(size, -1)


def gc_content(counts: Floats) -> Floats:
    triplets = counts[:, TRIPLETS] + 1
    gc: Floats = (triplets * coding.GC_SHARES).sum(axis=1) / triplets.sum(axis=1)
    return gc


def read_through(counts: Floats, codon: str) -> Floats:
    """For each row of counts, the log odds that this stop codon is read."""
    ends = counts[..., ENDS].reshape(*counts.shape[:-1], len(STOPS), N_LEVELS)
    own = ends[..., STOPS.index(codon), :]
    # Where neighbours often follow in frame, they do so after the other stop codons too.
    others = ends.sum(axis=-2) - own + PRIOR_ENDS * IF_STOP
    odds: Floats = (own * np.log(IF_READ * others.sum(axis=-1, keepdims=True) / others)).sum(
        axis=-1
    )
    return odds


@kernel("void(u1[::1], i8[::1], i8[::1], i8, i8[::1], f8[:, ::1])")
def _count_codons(
    codons: Bases, begin: Ints, end: Ints, step: int, row: Ints, counts: Floats
) -> None:
    for i in range(len(begin)):
        own = counts[row[i]]
        for at in range(begin[i], end[i], step):
            own[codons[np.uint64(at)]] += 1


@kernel("void(u1[::1], b1[::1], f4[::1], i8[::1], f8[::1])")
def _weaker_sides(
    codons: Bases, goes_on: Bools, scores: Singles, stops: Ints, weaker: Floats
) -> None:
    """The best coding score of a stretch that touches each stop, on the side where that is less."""
    for i in range(len(stops)):
        stop, before, after = stops[i], 0.0, 0.0
        for at in range(stop - 3, stop - BESIDE_STOP, -3):
            if not goes_on[codons[at]]:
                break
            before = max(before, scores[at])
        for at in range(stop + 3, stop + BESIDE_STOP, 3):
            if not goes_on[codons[at]]:
                break
            after = max(after, scores[stop + 3] - scores[at + 3])
        weaker[i] = min(before, after)
