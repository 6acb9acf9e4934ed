"""Spliced genes across the introns that transcripts or aligned proteins show."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.genes import evidence
from genesuite.genes.evidence import UNKNOWN
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Part
from genesuite.methods.ssa.products import exons
from genesuite.methods.ssa.products.proposals import OBSERVED_INTRON, Proposals
from genesuite.methods.ssa.products.splicing import paired
from genesuite.methods.ssa.strand_calls import NO_STOP, StrandCalls
from genesuite.methods.ssa.table import Block, FeatureTable
from genesuite.signals.strand import Strand

SHORTEST_INTRON = 30  # bases; a shorter gap in an alignment is a deletion
SPLICE_SITES = "GTAG", "GCAG"  # other junctions may be a polymerase's jumps, or errors
OPPOSITE_SITES = "CTAC", "CTGC"
LEAST_SHARE = 0.002  # of the best junction's reads; deep sequencing shows much noise below
MOST_JUNCTIONS = 60  # on one strand, those with most reads; adenoviruses use about as many
MOST_INTRONS = 3  # in one gene
FAIR_DEPTH, FULL_DEPTH = 3, 12  # reads at which a junction counts as typical, and at most
ODDS_BY_READS = 2.0  # up to that most, a junction's odds grow as this power of its reads
MOST_SLIDE = 6  # bases by which an aligner may place an intron off its sites, in a short repeat
FAINT_START = 0.002  # an AUG of lower probability within a called gene is just one of its codons
SHORTEST_PROTEIN = 120  # bases of CDS


class Junction(NamedTuple):
    """An intron on the forward strand's coordinates. Its sites tell its strand."""

    start: int
    end: int
    depth: float  # reads or alignments
    phase: int = UNKNOWN  # for an aligned protein: the bases of a codon that lie before the intron


class Run(NamedTuple):
    """The introns that a ribosome reads through, from one AUG."""

    introns: tuple[Part, ...]
    read: int  # bases up to the last of them
    depth: float = np.inf  # of the weakest
    stops: bool = False  # whether the codon across the last is a stop


def junctions_of(sources: Iterable[evidence.Source], sequence: Sequence) -> list[Junction]:
    """The introns that the sources show on this sequence. A protein or a gene counts as full."""
    depths: dict[tuple[int, int, int], float] = defaultdict(float)
    for source in sources:
        for signal in source.signals.get(sequence.name, ()):
            if signal.kind == evidence.INTRON:
                depths[signal.start, signal.end, UNKNOWN] += signal.depth
        if source.kind == evidence.REPEATS:
            continue
        worth = FULL_DEPTH if source.kind in (evidence.PROTEIN, evidence.PREDICTION) else 1
        for chain in source.chains.get(sequence.name, ()):
            for (_, start), (end, _) in pairwise(chain.exons or chain.blocks):
                phase = _phase(chain, start, end) if source.kind == evidence.PROTEIN else UNKNOWN
                depths[start, end, phase] += worth * chain.depth
    return [
        Junction(start, end, depth, phase)
        for (start, end, phase), depth in sorted(depths.items())
        if end - start >= SHORTEST_INTRON and depth > 0
    ]


def _phase(protein: evidence.Structure, start: int, end: int) -> int:
    """Of one of its introns: as stated for the next block, or else from the blocks before."""
    stated = dict(zip(protein.blocks, protein.phases, strict=False))
    if protein.strand > 0:
        before = [block for block in protein.blocks if block[1] <= start]
        following = next((block for block in protein.blocks if block[0] == end), None)
    else:
        before = [block for block in protein.blocks if block[0] >= end]
        following = next((block for block in protein.blocks if block[1] == start), None)
    if following is None or not protein.strand:
        return UNKNOWN
    if stated.get(following, UNKNOWN) != UNKNOWN:
        return -stated[following] % 3
    return sum(right - left for left, right in before) % 3


def sites_of(strand: Strand, donor: int, acceptor: int) -> str:
    return strand.letters[donor : donor + 2] + strand.letters[acceptor - 2 : acceptor]


def introns_along(strand: Strand, junctions: Collection[Junction]) -> dict[Part, Floats]:
    """Each intron with its sites on this strand, or with none but many reads; its depth by phase.

    A protein vouches only for its own phase. Nor does it vouch for an intron without sites, since
    aligners bridge a relative's deletions with those.
    """
    depths: dict[Part, Floats] = defaultdict(lambda: np.zeros(3))
    for start, end, depth, phase in junctions:
        donor = (start if strand.sign > 0 else strand.size - end) % strand.size + strand.turn.start
        acceptor = donor + end - start
        if acceptor >= len(strand.bases):
            continue
        intron = _on_splice_sites(strand, donor, acceptor)
        if intron and phase != UNKNOWN:
            is_own = np.arange(3) == (phase + intron[1] - acceptor) % 3
            depths[intron] += np.where(is_own, depth, depth / FULL_DEPTH)
        elif intron:
            depths[intron] += depth
        elif (
            phase == UNKNOWN
            and depth >= FULL_DEPTH
            and sites_of(strand, donor, acceptor) not in OPPOSITE_SITES
        ):
            depths[donor, acceptor] += depth
    most = {intron: by_phase.max() for intron, by_phase in depths.items()}
    best = sorted(most, key=lambda intron: -most[intron])[:MOST_JUNCTIONS]
    return {x: depths[x] for x in sorted(best) if most[x] >= LEAST_SHARE * most[best[0]]}


def _on_splice_sites(strand: Strand, donor: int, acceptor: int) -> Part | None:
    """The same intron between GT or GC and AG, if there is a way to place it so."""
    letters = strand.letters
    # Aligners prefer GT, and so take the donor GCAAGT for a deletion and a donor at its end.
    if letters[donor - 4 : donor + 2] == "GCAAGT" and letters[donor + 3 : donor + 6] != "AGT":
        donor -= 4
    for slide in sorted(range(-MOST_SLIDE, MOST_SLIDE + 1), key=abs):
        first, last = min(slide, 0), max(slide, 0)
        same_mrna = (
            letters[donor + first : donor + last] == letters[acceptor + first : acceptor + last]
        )
        if same_mrna and sites_of(strand, donor + slide, acceptor + slide) in SPLICE_SITES:
            return donor + slide, acceptor + slide
    return None


def propose(calls: StrandCalls, junctions: Collection[Junction]) -> Proposals | None:
    """Each AUG with each run of introns that it reads through. The starts of one are a group."""
    strand = calls.strand
    depths = introns_along(strand, junctions)
    if strand.circular:  # a gene's later introns may lie in the next turn
        later = {(a + strand.size, b + strand.size): n for (a, b), n in depths.items()}
        depths |= {x: n for x, n in later.items() if x[1] < len(strand.bases)}
    if not depths:
        return None
    donors, acceptors = (np.unique(sites) for sites in zip(*depths, strict=True))
    firsts = exons.first_exons(calls, donors[donors < strand.turn.stop], every_start=True)
    lasts = exons.last_exons(calls, acceptors, shortest=1)
    keys = zip(lasts.acceptor, lasts.phase, lasts.end - lasts.acceptor < 3, strict=True)
    last_of = {key: number for number, key in enumerate(keys)}
    may_begin = (firsts.features.column("start_within_gene") <= 1 - FAINT_START).tolist()
    found, chosen, groups = [], list[Run](), dict[object, int]()
    for first in compress(range(len(firsts.start)), may_begin):
        start, donor = int(firsts.start[first]), int(firsts.donor[first])
        for run in _runs(calls, depths, Run((), donor - start), donor):
            acceptor = run.introns[-1][1]
            last = last_of.get((acceptor, run.read % 3, run.stops))
            if last is None or lasts.end[last] - start > strand.size:
                continue
            if run.read + lasts.end[last] - acceptor >= SHORTEST_PROTEIN:
                found.append(
                    (first, last, groups.setdefault((run.introns, start % 3), len(groups)))
                )
                chosen.append(run)
    if not found:
        return None

    def middle_exons(number: int) -> tuple[Part, ...]:
        return tuple((a[1], b[0]) for a, b in pairwise(chosen[number].introns))

    first_exon, last_exon, groups_of = np.array(found).T.copy()
    proposals = paired(
        OBSERVED_INTRON, calls, firsts, lasts, first_exon, last_exon, groups_of, middle_exons
    )
    depth = np.array([run.depth for run in chosen])
    further = {"further_introns": np.array([len(run.introns) - 1.0 for run in chosen])}
    usual = [all(sites_of(strand, *x) in SPLICE_SITES for x in run.introns) for run in chosen]
    return proposals and replace(
        proposals,
        features=FeatureTable(*proposals.features.blocks, Block.of(further)),
        genes=lambda number: [
            gene if usual[number] else gene.flagged("unusual_splice_sites")
            for gene in proposals.genes(number)
        ],
        offsets=ODDS_BY_READS * np.log(np.minimum(depth, FULL_DEPTH) / FAIR_DEPTH),
    )


def _runs(calls: StrandCalls, depths: dict[Part, Floats], so_far: Run, donor: int) -> Iterator[Run]:
    """Each way to go on from this donor."""
    strand, phase = calls.strand, so_far.read % 3
    for acceptor in (end for start, end in depths if start == donor):
        whole = acceptor + -phase % 3
        split = strand.letters[donor - phase : donor] + strand.letters[acceptor:whole]
        run = Run(
            introns=(*so_far.introns, (donor, acceptor)),
            read=so_far.read,
            depth=min(so_far.depth, depths[donor, acceptor][phase]),
            stops=strand.code.translate(split) == "*",
        )
        yield run
        stop = int(calls.open_frames[1, whole])
        if len(run.introns) < MOST_INTRONS and stop != NO_STOP and not run.stops:
            for following in sorted({start for start, _ in depths if whole < start < stop}):
                further = run._replace(read=run.read + following - acceptor)
                yield from _runs(calls, depths, further, following)
