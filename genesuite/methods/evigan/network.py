"""The gene-structure states of one strand, and the moves that the sequence allows between them.

Proposed signals cut the strand into segments. A path takes one edge at each boundary, into the
state of the next segment. Exon states carry their frame, and intron states the part of a codon
that was read before the donor, so that no junction can spell a stop.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from genesuite import hmm
from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import word_code
from genesuite.hmm.kernels import Edges
from genesuite.intervals import sorted_set
from genesuite.methods.evigan import letters
from genesuite.methods.evigan.chains import Chains, Table, Transcripts
from genesuite.methods.evigan.claims import Claims
from genesuite.methods.evigan.strands import Strand

INTERGENIC, EXON, INTRON = 0, 1, 4  # the first state of each sort
MOVES = 5
STAY, BEGIN, END, DONOR, ACCEPTOR = range(MOVES)
MOVE_AT = {ev.START: BEGIN, ev.STOP: END, ev.DONOR: DONOR, ev.ACCEPTOR: ACCEPTOR}


@dataclass(frozen=True, eq=False)
class Network:
    graph: hmm.Graph
    leftovers: tuple[str, ...]  # of the intron states; N stands for what begins no stop codon
    move: Ints  # of each edge
    frame: Ints  # of the exon at either end of it


@cache
def network(code: GeneticCode) -> Network:
    prefixes = sorted({word[:size] for word in letters.stop_words(code) for size in (1, 2)})
    leftovers = "", "N", "NN", *prefixes
    introns = range(INTRON, INTRON + len(leftovers))
    edges = [(s, s, STAY, s - EXON if EXON <= s < INTRON else -1) for s in range(introns.stop)]
    for frame in range(3):
        edges += [(INTERGENIC, EXON + frame, BEGIN, frame), (EXON + frame, INTERGENIC, END, frame)]
        edges += [(EXON + frame, state, DONOR, frame) for state in introns]
        edges += [(state, EXON + frame, ACCEPTOR, frame) for state in introns]
    ends = np.arange(introns.stop) == INTERGENIC
    _, _, move, frames = np.array(edges).T
    return Network(hmm.Graph.of((edge[:2] for edge in edges), ends, ends), leftovers, move, frames)


@dataclass(frozen=True, eq=False)
class Proposals(Table):
    """Places for one sort of move. One that is listed again has the same score."""

    position: Ints
    frame: Ints  # UNKNOWN for a splice site, which serves all three
    score: Floats

    @classmethod
    def at(cls, position: Ints, frame: Ints, score: float = 0.0) -> "Proposals":
        return cls(position, frame, np.full(len(position), score))


def proposals(strand: Strand, claims: Claims) -> dict[int, Proposals]:
    """By move, every signal that a source proposes, with a score of zero."""
    signals, models = claims.signals, claims.models.transcripts
    exons, starts, stops = models.exons, signals[ev.START].left, signals[ev.STOP].left
    stops = stops[strand.is_stop(stops - 3)]  # one that an intron splits has no place in the states
    open_starts = Proposals.at(exons.begin, models.frames[exons.first])[models.open_start]
    open_ends = Proposals.at(exons.end, models.frames[exons.last])[models.open_end]
    donors = np.concatenate([signals[ev.DONOR].left, signals[ev.INTRON].left])
    acceptors = np.concatenate([signals[ev.ACCEPTOR].left, signals[ev.INTRON].right])
    starts, stops, donors, acceptors = map(sorted_set, (starts, stops, donors, acceptors))
    return {
        BEGIN: Proposals.joined([Proposals.at(starts, starts % 3), open_starts]),
        END: Proposals.joined([Proposals.at(stops, stops % 3), open_ends]),
        DONOR: Proposals.at(donors, np.full(len(donors), ev.UNKNOWN)),
        ACCEPTOR: Proposals.at(acceptors, np.full(len(acceptors), ev.UNKNOWN)),
    }


def boundaries_of(proposed: dict[int, Proposals]) -> Ints:
    return sorted_set(np.concatenate([own.position for own in proposed.values()]))


def move_scores(strand: Strand, proposed: dict[int, Proposals], boundaries: Ints) -> Floats:
    """[boundary, edge]: 0 for staying, the proposal's score for a move, or -inf if forbidden."""
    net = network(strand.code)
    by_frame = np.full((len(boundaries), MOVES, 3), -np.inf)
    by_frame[:, STAY] = 0
    for move, own in proposed.items():
        rows = boundaries.searchsorted(own.position)
        if move in (BEGIN, END):
            by_frame[rows, move, own.frame] = own.score
        else:
            by_frame[rows, move] = own.score[:, None]
    scores = by_frame.reshape(-1, 3 * MOVES).take(3 * net.move + net.frame % 3, axis=1)
    around = strand.base_at(boundaries + np.arange(-2, 2)[:, None])
    situation = boundaries % 3, strand.is_stop(boundaries - 3).astype(int), *around
    return np.where(_readable(strand.code)[situation], scores, -np.inf)


@cache
def _readable(code: GeneticCode) -> Bools:
    """Whether each edge keeps the frame and reads through no stop codon.

    By a boundary's position modulo 3, whether a stop ends there, and the four bases around it.
    """
    net, shape = network(code), (3, 2, 5, 5, 5, 5)
    boundaries, at_stop, two_before, before, after, two_after = np.indices(shape).reshape(6, -1)
    graph, allowed = net.graph, np.ones((len(boundaries), net.graph.n_edges), dtype=bool)
    left = {1: before, 2: 5 * two_before + before}
    right = {1: 5 * after + two_after, 2: after}
    for edge, (move, frame) in enumerate(zip(net.move, net.frame, strict=True)):
        read = (boundaries - frame) % 3  # bases of the codon before this boundary
        if frame >= 0 and move in (STAY, DONOR):
            allowed[:, edge] = (at_stop == 0) | (read > 0)
        if move in (DONOR, ACCEPTOR):
            text = net.leftovers[max(graph.source[edge], graph.target[edge]) - INTRON]
            allowed[:, edge] &= read == len(text)
            if text and move == DONOR:
                named = [word_code(w) for w in net.leftovers[3:] if len(w) == len(text)]
                here = left[len(text)]
                allowed[:, edge] &= (
                    ~np.isin(here, named) if "N" in text else here == word_code(text)
                )
            elif text and "N" not in text:
                codon = word_code(text) * 5 ** (3 - len(text)) + right[len(text)]
                allowed[:, edge] &= ~code.is_stop[codon]
    return allowed.reshape(*shape, -1)


def open_states(strand: Strand, boundaries: Ints) -> Bools:
    """[segment, state]: false for an exon with a stop codon or a gap in it.

    Segment i ends at boundary i. A stop counts where it ends; one that ends on a boundary is a
    matter for `move_scores`.
    """
    allowed = np.ones((len(boundaries) + 1, network(strand.code).graph.n_states), dtype=bool)
    after, until = np.append(0, boundaries), np.append(boundaries, strand.size + 1)
    _, next_stops = strand.stops_around(after, np.arange(3)[:, None])
    first_gap, after_gaps = strand.gaps_in(after, until)
    allowed[:, EXON:INTRON] = ((next_stops >= until) & (first_gap >= after_gaps)).T
    return allowed


def genes_of(strand: Strand, positions: Ints, edges: Edges) -> Transcripts:
    """The genes along a path, or several end to end, given each edge with its position."""
    net = network(strand.code)
    moves = np.flatnonzero(net.move[edges] != STAY)
    positions, edges = positions[moves], edges[moves]
    firsts, lasts = (np.flatnonzero(net.move[edges] == move) for move in (BEGIN, END))
    exons = Chains(positions[::2].copy(), positions[1::2].copy(), (lasts + 1 - firsts) // 2)
    phase = (net.frame[edges[firsts]] - exons.begin) % 3
    starts = (phase == 0) & letters.first_stops(strand.letters, strand.stops, exons)[1]
    stops = (exons.end % 3 == net.frame[edges[lasts]]) & strand.is_stop(exons.end - 3)
    return Transcripts(exons, phase, open_start=~starts, open_end=~stops)


def locus_cuts(graph: hmm.Graph, path: Edges, intergenic: Floats) -> list[int]:
    """Cut the boundaries so that each piece holds one gene of a path. Both ends count as cuts.

    Each other cut is in the intergenic segment of highest posterior between two genes.
    """
    changes = np.flatnonzero(np.diff(graph.target[path] == INTERGENIC, prepend=True)).tolist()
    between = zip(changes[1:-1:2], changes[2::2], strict=True)
    return [
        0,
        *(end + int(intergenic[end:begin].argmax()) + 1 for end, begin in between),
        len(path),
    ]
