"""How a model of format 1 joins introns. Later models have fitted products.

A first exon runs from a conserved AUG to a conserved donor, and evolves as a protein that no
other gene accounts for. Its donor is weighed with every conserved acceptor after it, and with
none. Genes in different frames may share an intron, and then support each other.
"""

import itertools
from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.events import EventKind, joins
from genesuite.genes.gene import Annotation, Gene, along
from genesuite.methods.ssa.candidates import ATG
from genesuite.methods.ssa.lattice import known_frames
from genesuite.methods.ssa.phylo.evidence import CodonEvidence
from genesuite.methods.ssa.phylo.relatives import ACCEPTOR, DONOR, START
from genesuite.signals.strand import FrameSums, Orfs, Strand

SITE_BITS = 3.0  # the least mean strength of a splice site
SHORTEST_EXON, LONGEST_FIRST_EXON = 21, 450
SHORTEST_INTRON, LONGEST_INTRON = 70, 10_000
IN_DONOR, AFTER_DONOR = 11, 30  # bases from a donor to the end of a gene that is a first exon
SURE = 0.9  # the probability from which a gene must end that soon
JUDGED = 150  # bases of a last exon; further on, relatives often stop
MOST_LACKING = 0.3  # of the relatives may lack the AUG
CALLED, CERTAIN = 0.5, 40.0  # a probability; the log odds added for the intron of a known gene


@dataclass(frozen=True)
class FirstExon:
    start: int
    donor: int
    score: float  # roughly, the log odds that it codes


@dataclass(frozen=True, eq=False)
class Donor:
    exons: list[FirstExon]  # in different frames
    acceptors: Ints
    ends: Ints  # [exon, acceptor]: of the gene, or -1 if there is none
    scores: Floats  # [acceptor]: log odds, but for the prior


def spliced(
    found: Annotation, evidence: dict[int, CodonEvidence], prior: float
) -> tuple[Gene, ...]:
    """The spliced genes of both strands, beside those that were found without introns."""
    genes = []
    for sign, own in evidence.items():
        strand = Strand(found.sequence, sign, found.code)
        donors = _weigh_donors(strand, own, along(found.genes, sign, strand.size))
        likely = _likely_genes(donors, strand, prior)
        genes += [gene if sign > 0 else gene.mirrored(strand.size) for gene in likely]
    return tuple(genes)


def _likely_genes(donors: list[Donor], strand: Strand, prior: float) -> list[Gene]:
    """The likely genes, along the strand. No two share a codon."""
    found = []
    for donor in donors:
        best = int(donor.scores.argmax())
        odds = donor.scores + prior
        intron = np.exp(odds[best] - np.logaddexp.reduce(odds, initial=0.0))
        for exon, end in zip(donor.exons, donor.ends[:, best].tolist(), strict=True):
            probability = float(intron / (1 + np.exp(-exon.score)))
            if end >= 0 and probability > CALLED:
                parts = (exon.start, exon.donor), (int(donor.acceptors[best]), end)
                events = joins(EventKind.INTRON, 1, parts, float(intron))
                flags = ("inferred_intron",)
                found.append(Gene(1, parts, probability=probability, events=events, flags=flags))
    genes: list[Gene] = []
    for gene in sorted(found, key=lambda gene: -(gene.probability or 0)):
        if not (known_frames(genes, strand.size) & known_frames([gene], strand.size)).any():
            genes.append(gene)
    return genes


def _weigh_donors(strand: Strand, evidence: CodonEvidence, genes: list[Gene]) -> list[Donor]:
    """`genes` are this strand's, as called without introns."""
    orfs = strand.orfs(6)
    if strand.circular or not len(orfs):
        return []
    donors, donor_bits = evidence.relatives.splice_sites(strand, DONOR, SITE_BITS)
    acceptors, acceptor_bits = evidence.relatives.splice_sites(strand, ACCEPTOR, SITE_BITS)
    disguised = [gene for gene in genes if _may_be_first_exon(gene, donors)]
    # Neither those nor ORFs without a start account for their own codons.
    entered = [
        gene for gene in genes if gene not in disguised and "start_unknown" not in gene.flags
    ]
    frames = known_frames(entered, strand.size)
    taken = FrameSums(frames >> np.arange(strand.size) % 3 & 1 == 1)
    by_donor = _first_exons(strand, orfs, evidence, donors, taken, disguised)
    if not by_donor or not len(acceptors):
        return []
    ends, last_scores = _last_exons(strand, orfs, evidence, acceptors, taken)

    introns: dict[int, list[int]] = {}
    for gene in (gene for gene in genes if not gene.frameshift):
        for (_, donor), (acceptor, _) in itertools.pairwise(gene.parts):
            introns.setdefault(donor, []).append(acceptor)
    found = []
    for donor, bits in zip(donors.tolist(), donor_bits, strict=True):
        if not (exons := by_donor.get(donor)):
            continue
        phases = [(donor - exon.start) % 3 for exon in exons]
        whole = np.array([_without_stop(strand, donor, phase, acceptors) for phase in phases])
        whole &= (ends[phases] >= 0) & (acceptors - donor >= SHORTEST_INTRON)
        whole &= acceptors - donor <= LONGEST_INTRON
        first = np.array([max(exon.score, 0) for exon in exons]) @ whole
        scores = np.log(2) * (bits + acceptor_bits) + first
        scores += np.where(whole, last_scores[phases], -np.inf).max(axis=0)
        scores[np.isin(acceptors, introns.get(donor, []))] += CERTAIN
        if whole.any():
            found.append(Donor(exons, acceptors, np.where(whole, ends[phases], -1), scores))
    return found


def _may_be_first_exon(gene: Gene, donors: Ints) -> bool:
    """A short gene that stops within a donor, or a doubtful one that stops soon after one."""
    beyond = gene.right - donors
    reach = IN_DONOR if (gene.probability or 0) > SURE else AFTER_DONOR
    is_short = gene.length <= LONGEST_FIRST_EXON and not gene.known
    return is_short and bool(((beyond >= 0) & (beyond <= reach)).any())


def _score(support: Floats) -> Floats:
    score: Floats = 2.5 * np.arcsinh(support / 2)
    return score


def _first_exons(
    strand: Strand,
    orfs: Orfs,
    evidence: CodonEvidence,
    donors: Ints,
    taken: FrameSums,
    disguised: list[Gene],
) -> dict[int, list[FirstExon]]:
    """By donor, the best in each frame."""
    starts = np.flatnonzero(strand.codons == ATG)
    starts = starts[orfs.containing(starts) >= 0]
    starts = starts[evidence.relatives.lacking(START, starts) <= MOST_LACKING]
    reach = np.minimum(orfs.end[orfs.containing(starts)] - 1, starts + LONGEST_FIRST_EXON)
    first, last = donors.searchsorted(starts + SHORTEST_EXON), donors.searchsorted(reach, "right")
    pairs = [(s, d) for s, a, b in zip(starts, first, last, strict=True) for d in donors[a:b]]
    start, donor = np.array(pairs, dtype=np.int64).reshape(-1, 2).T
    end = donor - (donor - start) % 3
    start, donor, end = (x[taken(start, end) == 0] for x in (start, donor, end))
    scores = _score(evidence.support(start, end, end))
    for gene in disguised:
        called = min(gene.probability or 0, 0.99)
        same = (start == gene.left) & (gene.right - donor <= IN_DONOR)
        scores[same] = scores[same].clip(np.log(called / (1 - called)))
    scores += np.log1p(-evidence.relatives.lacking(START, start))
    best: dict[int, dict[int, FirstExon]] = {}
    for index in np.argsort(scores, kind="stable").tolist():
        exon = FirstExon(int(start[index]), int(donor[index]), float(scores[index]))
        best.setdefault(exon.donor, {})[exon.start % 3] = exon
    return {
        donor: list(exons.values())
        for donor, exons in best.items()
        if max(exon.score for exon in exons.values()) > 0
    }


def _last_exons(
    strand: Strand, orfs: Orfs, evidence: CodonEvidence, acceptors: Ints, taken: FrameSums
) -> tuple[Ints, Floats]:
    """[bases of a codon before the intron, acceptor]: the end of the stop or -1, and a score."""
    begin = (acceptors + -np.arange(3)[:, None] % 3).ravel().clip(max=strand.size)
    orf = orfs.containing(begin)
    end = np.where(orf >= 0, orfs.end[orf], begin)
    usable = (end - begin >= SHORTEST_EXON) & ~orfs.open_end[orf] & (taken(begin, end) == 0)
    judged = np.where(usable, np.minimum(end - 3, begin + JUDGED), begin)
    scores = _score(evidence.support(begin, judged, judged))
    # If the frame already codes before the acceptor, the exon begins elsewhere.
    lead = np.where(usable, np.maximum(orfs.begin[orf], begin - JUDGED), begin)
    scores -= _score(evidence.support(lead, begin, begin)).clip(0)
    return np.where(usable, end, -1).reshape(3, -1), scores.reshape(3, -1)


def _without_stop(strand: Strand, donor: int, phase: int, acceptors: Ints) -> Bools:
    """Whether the codon that the intron splits is a sense codon."""
    before = strand.window(np.full(len(acceptors), donor), -phase, phase)
    codons = np.hstack([before, strand.window(acceptors, 0, 3 - phase)]) @ np.array([25, 5, 1])
    sense: Bools = ~strand.code.is_stop[codons]
    return sense
