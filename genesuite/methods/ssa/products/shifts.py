"""Polymerase editing and ribosomal frameshifts at the signals that the literature describes.

The chain finds -1 frameshifts into long frames. These products have short tails, or another
cause, so it takes a rare signal to show them. Its rarity in the genome is their log odds, to
which the fitted features add.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from math import log
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.genes.events import Event, EventKind
from genesuite.genes.gene import Gene
from genesuite.genes.sequence import word_code
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa import signals
from genesuite.methods.ssa.calls import continued, is_in_frame
from genesuite.methods.ssa.products.proposals import SHIFT, Proposals, covered
from genesuite.methods.ssa.strand_calls import NO_STOP, StrandCalls
from genesuite.methods.ssa.table import Block, FeatureTable
from genesuite.signals.strand import Strand

HEAD = 6  # bases by which a signal is first sought; two codons


@dataclass(frozen=True)
class Signal:
    heads: tuple[str, ...]  # the bases with which it may begin
    rest: str  # a regular expression
    kind: EventKind
    skips: tuple[int, ...]  # bases left out, or if negative read again; one for each product
    read: int = 7  # its bases that are read before the shift
    core: int = 7  # its leading bases, whose chance depends on the genome
    further_rarity: float = 0.0  # minus the log of the chance of the others

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Of the rest."""
        return re.compile(self.rest)


# It is sought only before a zinc finger.
EDITED_G_RUN = Signal((), "(?:AAGA|A{2,})GG+", EventKind.EDITING, skips=(-1, -2))
# Filovirus GP and ssGP. Such runs are common, so one counts only where it leads into the frame
# of another gene (about 1 place in 50) and the polymerase stutters (1 genome in 20), in any phase.
EDITED_A_RUN = Signal(
    ("AAAAAA",), "A(?!A)", EventKind.EDITING, skips=(-1, 1), further_rarity=log(1000 / 3)
)
SIGNALS = (
    EDITED_A_RUN,
    # Influenza PA-X: the ribosome waits at a rare arginine codon.
    Signal(("TCCTTT",), "CGT", EventKind.SLIPPAGE, skips=(1,), read=6, core=9),
    # Arterivirus nsp2TF and cardiovirus 2B*: a viral protein binds the C-rich motif. Few records
    # list nsp2TF, so it is given less than its motif's rarity, and ranks as a candidate.
    Signal(
        ("GATTTT", "GGTTTT"),
        "[TC].{10,11}CCCA..TCC",
        EventKind.SLIPPAGE,
        skips=(-2,),
        further_rarity=1.0,
    ),
    Signal(("GGTTTT",), "[TC]CAG.{5,45}CCC", EventKind.SLIPPAGE, skips=(-1,), core=10),
    # Alphavirus TF and flavivirus NS1'.
    Signal(("TTTTTT",), "A", EventKind.SLIPPAGE, skips=(-1,)),
    Signal(("TCCTTT", "CCCTTT"), "TCAG", EventKind.SLIPPAGE, skips=(-1,), core=10),
)
# The seven cysteines of the zinc finger that ends a paramyxovirus's V protein.
ZINC_FINGER = re.compile(
    "C...C.{9,14}?C.C..C.{3,4}C.{2,3}C".replace(".", "(?:...)").replace("C", "TG[TC]")
)
CYSTEINES, FIRST_SPACING = ("TGT", "TGC"), 12  # by which it is first sought; bases
FINGER_RARITY = 16.0  # minus the log of the chance of so many cysteines so spaced, at least
FINGER_REACH = 240  # bases from the editing site to the finger
SHORTEST_RUN = 7  # purines at a paramyxovirus's editing site
SHORTEST_TAIL = 24  # bases; a product with less of its own is the host cut short
TYPICAL_RARITY = 12.0  # only sets the zero of the log odds
STUTTER, FEWEST_STUTTERS = re.compile("A{6,}"), 3  # runs between genes, which end their mRNAs
FEWEST_GENES = 5  # of a mononegavirus
LONG_OPEN = 5.0  # expected stops; a frame that is open for longer says no more


class Site(NamedTuple):
    host: Gene
    join: int  # the first base that is not read in the host's frame
    signal: Signal
    rarity: float
    tails: list[tuple[int, int]]  # each product's skip and end; the longest first


def propose(calls: StrandCalls) -> Proposals | None:
    sites = [site for found in _signals(calls) if (site := _site(calls, *found))]
    if not sites:
        return None
    size, strand = calls.strand.size, calls.strand
    join = np.array([site.join for site in sites])
    skip, end = np.array([site.tails[0] for site in sites]).T
    rest_of_host = np.array([(site.host.right - site.join) % size for site in sites])
    ribosomal = np.array([site.signal.kind is EventKind.SLIPPAGE for site in sites])
    # Stops that chance would have put where both frames are open: the log odds against chance.
    both_open = np.minimum(end - join, rest_of_host) / 3 * calls.context.chance_of_stop

    def genes(number: int) -> list[Gene]:
        host, join, signal, _, tails = sites[number]
        wholes = (
            continued(host, join, Event(signal.kind, join - 1, skipped=skip), end, size)
            for skip, end in tails
        )
        return [whole for whole in wholes if whole]

    features = {
        "bias": np.ones(len(sites)),
        "both_open": np.minimum(both_open, LONG_OPEN),
        "stem": (ribosomal & (skip == -1)) * signals.stems_after(strand.bases, join - 1),
    }
    return Proposals(
        SHIFT,
        calls,
        start=join - np.array([(site.join - site.host.left) % size for site in sites]),
        leave=join,
        resume=join + skip,
        end=end,
        group=end % size,
        features=FeatureTable(Block.of(features)),
        genes=genes,
        offsets=np.array([site.rarity for site in sites]) - TYPICAL_RARITY,
    )


def _may_stutter(calls: StrandCalls) -> bool:
    return not calls.strand.circular and len(calls.context.backbone) >= FEWEST_GENES


def _stutters(calls: StrandCalls) -> bool:
    """Whether runs of A lie between the genes, as in a virus whose polymerase makes poly(A) so."""
    ends = (run.end() for run in STUTTER.finditer(calls.strand.letters))
    return sum(covered(calls.coded.prefix, end - 3, end) < 1 for end in ends) >= FEWEST_STUTTERS


def _signals(calls: StrandCalls) -> Iterator[tuple[int, Signal]]:
    """The place of each shift, and its signal."""
    strand = calls.strand
    letters, turn, (heads, fingers) = strand.letters, strand.turn, _sought()
    first, last = max(turn.start - FINGER_REACH, 0), turn.stop + FINGER_REACH
    for at in _pairs_of_codons(strand.codons, first, last, heads, 3).tolist():
        for signal in _signals_with(letters[at : at + HEAD]):
            if turn.start <= at + signal.read < turn.stop and signal.pattern.match(
                letters, at + HEAD
            ):
                yield at + signal.read, signal
    passed = 0  # the end of the last finger
    for at in _pairs_of_codons(strand.codons, first, last, fingers, FIRST_SPACING).tolist():
        if at >= passed and (finger := ZINC_FINGER.match(letters, at)):
            passed = finger.end()
            begin = max(int(calls.open_frames[0, at]) - SHORTEST_RUN, at - FINGER_REACH, 0)
            runs = EDITED_G_RUN.pattern.finditer(letters, begin, at)
            run = max(runs, key=lambda match: len(match[0]), default=None)
            if run and len(run[0]) >= SHORTEST_RUN and turn.start <= run.end() < turn.stop:
                yield run.end(), EDITED_G_RUN


@cache
def _sought() -> tuple[Bools, Bools]:
    """[codon, codon]: the heads of all signals, and the first two cysteines of a finger."""
    heads, fingers = np.zeros((2, 125, 125), dtype=bool)
    heads.flat[[word_code(head) for signal in SIGNALS for head in signal.heads]] = True
    fingers.flat[[word_code(first + second) for first in CYSTEINES for second in CYSTEINES]] = True
    return heads, fingers


@cache
def _signals_with(head: str) -> list[Signal]:
    return [signal for signal in SIGNALS if head in signal.heads]


@kernel("i8[::1](i8[::1], i8, i8, b1[:, ::1], i8)")
def _pairs_of_codons(codons: Ints, first: int, last: int, sought: Bools, apart: int) -> Ints:
    """The places from first to last where such a pair begins."""
    found = []
    for at, (one, other) in enumerate(zip(codons[first:last], codons[first + apart :])):  # noqa: B905
        if sought[np.uint64(one), np.uint64(other)]:
            found.append(first + at)
    return np.array(found)


def _rarity(strand: Strand, join: int, signal: Signal) -> float:
    """Minus the log of the chance of the signal, given the strand's pairs of bases."""
    if signal is EDITED_G_RUN:
        return FINGER_RARITY
    core = strand.bases[join - signal.read :][: signal.core]
    pairs = strand.codon_counts.reshape(5, 5, 5).sum(axis=2) + 1.0
    chance = pairs[core[0]].sum() / pairs.sum()
    chance *= (pairs[core[:-1], core[1:]] / pairs[core[:-1]].sum(axis=1)).prod()
    return signal.further_rarity - log(chance)


def _site(calls: StrandCalls, join: int, signal: Signal) -> Site | None:
    """With its host and tails, if it has both. Tails that another gene has taken are left out."""
    if signal is EDITED_A_RUN and not _may_stutter(calls):
        return None
    size = calls.strand.size
    anywhere = signal.kind is EventKind.EDITING  # a ribosome shifts between codons only
    hosts = [
        (gene.length, phase, gene)
        for gene in calls.genes + calls.known
        for phase in range(3 if anywhere else 1)
        if is_in_frame(gene, join - phase, size) and not gene.frameshift
    ]
    if not hosts:
        return None
    _, phase, host = max(hosts, key=lambda host: host[:2])
    taken = {gene.right % size for gene in calls.known}
    # The chain has weighed the ribosome's ways into its own genes, A AAA AAC among them.
    is_slippery = signal is EDITED_A_RUN and phase == 2
    taken |= {gene.right % size for gene in calls.genes if not anywhere or is_slippery}
    ends = ((skip, int(calls.open_frames[1, join - phase + skip])) for skip in signal.skips)
    tails = [
        (skip, end)
        for skip, end in ends
        if end != NO_STOP and end - join >= SHORTEST_TAIL and end % size not in taken
    ]
    tails.sort(key=lambda tail: -tail[1])
    gene_ends = {gene.right % size for gene in calls.genes + calls.known}
    if not tails:
        return None
    if signal is EDITED_A_RUN and not (tails[0][1] % size in gene_ends and _stutters(calls)):
        return None
    return Site(host, join, signal, _rarity(calls.strand, join, signal), tails)
