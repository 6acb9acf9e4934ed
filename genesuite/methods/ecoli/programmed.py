"""Genes that the ribosome reads through a stop codon, where the signs of that are plain.

The plain sign of selenocysteine or pyrrolysine is the conserved motif of a family that holds it.
That of prfB's +1 frameshift is its slippery site, with release factor 2 behind it.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Ints
from genesuite.finder.assembly import CODONS, EDGE, Assembly
from genesuite.finder.links import INSERTION, SUBSTITUTION
from genesuite.finder.paths import GenePath, Indel
from genesuite.genes.events import EventKind
from genesuite.genes.sequence import encode


class Recoded(NamedTuple):
    codon: str
    residue: str
    motifs: tuple[str, ...]  # in the protein, with * for the stop codon


SELENOCYSTEINE = Recoded(
    "TGA",
    "U",
    (
        "[DC]..[ACS][RNST][VILTY]*H[GAS][PAS][ST]",  # formate dehydrogenases, and FwdB
        "[GA][AGS]G*[GA][CA]K",  # selenophosphate synthetase
        "R[AS][YF]D[PIL]*[ILYAS][SAG]C[AS]",  # [NiFeSe] hydrogenases
        "F[VL]C[YN][QWE]*[GST]Y.[AG]AD",  # their delta subunit
        "[VI]G[VI][FY][VI]C.*G.NI",  # heterodisulfide reductase A
        "TEC[FY][VL]*T.AG",  # glycine reductase A
        "[TV]ST*G[TS][CS][TN]R",  # and B
    ),
)
PYRROLYSINE = Recoded(
    "TAG",
    "O",
    (
        "GRP[GA][MT].[IVL]*GP[ES]",  # monomethylamine methyltransferase
        "[AS]G[VL]DG[IVL]*[IVL]G.GD",  # dimethylamine
        "P...AG[TS]*[SAT]D[AS]K",  # trimethylamine
    ),
)
AROUND = 9  # codons on each side of a stop that a motif may reach
SLIPPERY = encode("CTTTGA").tobytes()  # the ribosome slips at CTT, and leaves out the T of TGA
BINDING = re.compile("GGGG.{2,4}$|AGGAG.{2,4}$")  # pairs with the rRNA just before that
RELEASE_FACTOR = re.compile("S[GS][AGP]GGQ.[VI]N")  # its catalytic loop
RELEASE_FACTOR_BASES = range(850, 1250)  # after that site
SHORTEST_FIRST_PART = 10  # codons; SelD and prfB have about 20


def join_programmed(assembly: Assembly, genes: dict[int, GenePath]) -> dict[int, GenePath]:
    """Genes by their ORF, with those made whole that a programmed event had cut in two."""
    genes, orfs = dict(genes), assembly.orfs
    plain = np.array([orf for orf, gene in genes.items() if not gene.indels], dtype=np.int64)
    for before, join in [*_recoded(assembly, plain), *_slipped(assembly, plain)]:
        after = before + 1
        if join.kind == INSERTION:
            after = _orf_at(assembly, join.site + 1)
        pieces = [genes[orf] for orf in (before, after) if orf in genes]
        first = genes.get(before) or _from_last_start(assembly, before, join.site)
        if first is None or any(piece.indels for piece in pieces):
            continue
        stop = int(orfs.stop[after])
        open_end = not assembly.is_stop[assembly.codons[stop]]
        genes.pop(before, None)
        genes[after] = first._replace(
            end=stop + 3 * (not open_end),
            open_end=open_end,
            probability=max(piece.probability for piece in pieces),
            indels=(join,),
            flags=(),
            notes={},
        )
    return genes


def _recoded(assembly: Assembly, called: Ints) -> Iterator[tuple[int, Indel]]:
    """The ORF before each recoded stop that borders on a gene."""
    orfs = assembly.orfs
    borders = np.zeros(len(orfs.stop), dtype=bool)
    borders[called] = borders[called - 1] = True
    before = np.flatnonzero(borders[:-1])
    before = before[orfs.begin[before + 1] == orfs.stop[before] + 3]
    for kind in SELENOCYSTEINE, PYRROLYSINE:
        own = before[assembly.codons[orfs.stop[before]] == CODONS.index(kind.codon)]
        text = assembly.residues(orfs.stop[own, None] + 3 * np.arange(-AROUND, AROUND + 1))
        for match in re.finditer(_from_the_stop(kind.motifs), text):
            row, column = divmod(match.start(), 2 * AROUND + 1)
            if column == AROUND:
                site = int(orfs.stop[own[row]])
                event = EventKind.READTHROUGH
                yield (
                    int(own[row]),
                    Indel(SUBSTITUTION, site, site, site, None, event, kind.residue),
                )


def _from_the_stop(motifs: tuple[str, ...]) -> str:
    """One pattern that matches just the stop codon of any, since that is quick to look for."""
    sides = (motif.split("*") for motif in motifs)
    return rf"\*(?:{'|'.join(f'(?={after})(?<={before}.)' for before, after in sides)})"


def _slipped(assembly: Assembly, called: Ints) -> Iterator[tuple[int, Indel]]:
    """The ORF before the slippery site of each prfB."""
    orfs, bases = assembly.orfs, assembly.bases
    long = called[orfs.stop[called] - orfs.begin[called] >= RELEASE_FACTOR_BASES.start]
    firsts = np.maximum(orfs.begin[long] - 4, orfs.stop[long] - RELEASE_FACTOR_BASES.stop)
    for first, stop in zip(firsts.tolist(), orfs.stop[long].tolist(), strict=True):
        at = first + bases[first : stop - RELEASE_FACTOR_BASES.start].tobytes().find(SLIPPERY)
        site = at + 3
        if at < first or (stop - site) % 3 != 1 or not assembly.is_stop[assembly.codons[site]]:
            continue
        leader = "".join("ACGTNN"[base] for base in bases[max(at - 10, 0) : at])
        protein = assembly.residues(np.arange(site + 1, stop, 3))
        if not (BINDING.search(leader) and RELEASE_FACTOR.search(protein)):
            continue
        if (before := _orf_at(assembly, at)) >= 0:
            yield before, Indel(INSERTION, site, site, site, None, EventKind.SLIPPAGE)


def _orf_at(assembly: Assembly, position: int) -> int:
    """The ORF that has a codon here, or -1."""
    orfs = assembly.orfs
    holds = (orfs.begin <= position) & (position < orfs.stop)
    return next((n for n in np.flatnonzero(holds).tolist() if orfs.stop[n] % 3 == position % 3), -1)


def _from_last_start(assembly: Assembly, orf: int, site: int) -> GenePath | None:
    """For a first part that is too short to be called: ATG if it has one, and the nearest."""
    orfs = assembly.orfs
    own = range(orfs.first_start[orf], orfs.first_start[orf + 1])
    starts = [(int(orfs.start_kind[n]), int(orfs.start[n])) for n in own]
    starts = [(kind, at) for kind, at in starts if at <= site - 3 * SHORTEST_FIRST_PART]
    if not starts:
        return None
    kind, begin = min(starts, key=lambda start: (start[0] != 0, -start[1]))
    return GenePath(begin, site, open_start=kind == EDGE, open_end=False, probability=0)
