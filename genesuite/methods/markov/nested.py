"""Genes that lie wholly within another, one base on from its frame.

Their codons serve the outer gene, so no chain tells them. Two common kinds have signs of their own.
One is a phage gene with a strong ribosome-binding site, most often the proline-rich lipoprotein of
the spanin pair, as lambda's Rz1. The other is a long proline-rich gene in a small virus of a
eukaryote, as papillomavirus E4.
"""

import re
from collections.abc import Iterator

import numpy as np

from genesuite.finder import starts
from genesuite.finder.assembly import EDGE
from genesuite.finder.paths import GenePath
from genesuite.finder.training import Trainer
from genesuite.finder.windows import windows_at
from genesuite.intervals import spread
from genesuite.methods.markov.host import PROKARYOTE

SHORTEST = 150  # bases
LIPOBOX = re.compile(".{8,28}[LVIMF][ASTVIGLMCF][GAS]C")  # where signal peptidase II cuts
PROLINE_RICH = 0.095  # twice the share in other proteins
SIGN, NEEDED = 3.0, 7.0  # log odds from each of those two, and with the start's, for a call
SMALL_GENOME, LONG = 12_000, 240  # bases
PROBABILITY = 0.7  # about the share of these calls that curated genomes list


def nested_genes(trainer: Trainer, genes: dict[int, GenePath], host: str) -> Iterator[GenePath]:
    assembly, orfs = trainer.assembly, trainer.assembly.orfs
    if not genes or (host != PROKARYOTE and assembly.sizes[0] > SMALL_GENOME):
        return
    begin, end = np.array(sorted((gene.begin, gene.end) for gene in genes.values())).T
    long = orfs.with_room(SHORTEST if host == PROKARYOTE else LONG)
    which, start = spread(orfs.first_start[long], orfs.first_start[long + 1])
    orf, at, kind = long[which], orfs.start[start], orfs.start_kind[start].astype(np.int64)
    stop, outer = orfs.stop[orf], begin.searchsorted(at) - 1
    inside = (outer >= 0) & (stop + 3 <= end[outer]) & ((at - begin[outer]) % 3 == 1)
    inside &= (kind != EDGE) & (stop + 3 - at >= (SHORTEST if host == PROKARYOTE else LONG))
    orf, at, kind, stop = (x[inside] for x in (orf, at, kind, stop))
    signals = starts.score_starts(trainer.signals, windows_at(assembly, at), kind)
    signal = signals["motif"] + signals["codon"]
    tried = np.flatnonzero(signal > NEEDED - 2 * SIGN) if host == PROKARYOTE else range(len(at))
    taken = set(genes)
    for n in tried:
        protein = assembly.residues(np.arange(at[n], stop[n], 3))
        called = protein.count("P") >= PROLINE_RICH * len(protein)
        if host == PROKARYOTE:
            called = signal[n] + SIGN * (called + bool(LIPOBOX.match(protein))) > NEEDED
        if called and orf[n] not in taken:
            taken.add(orf[n])
            span = int(at[n]), int(stop[n]) + 3
            yield GenePath(*span, False, False, PROBABILITY, flags=("nested",))
