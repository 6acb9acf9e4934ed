"""The default's use of the network: mixing the sources' signals into new transcripts."""

import itertools
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from genesuite import hmm
from genesuite.arrays import Codes, Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.hmm import kernels
from genesuite.hmm.jit import kernel
from genesuite.hmm.kernels import Edges
from genesuite.hmm.weights import weigh
from genesuite.intervals import Cover, is_among
from genesuite.methods.evigan import network as nw
from genesuite.methods.evigan.chains import Transcripts
from genesuite.methods.evigan.claims import NO_TRANSCRIPTS
from genesuite.methods.evigan.element_features import of_elements
from genesuite.methods.evigan.pool import Pool
from genesuite.methods.evigan.ratings import Ratings

PATHS = 20  # for each locus
# These only steer the search; every transcript found is then scored as a whole.
UNPROPOSED_END = -1.0  # log odds of a start or stop that no source has
LONE_SITE = -3.0  # log odds of a splice site without an intron
PER_BASE = 0.005  # log odds of a base that all finders call coding
PROTEIN_VOTE = 0.5  # what a protein alignment adds to the finders' vote on a base
NEUTRAL_VOTE = 0.3  # the vote at which a coding base neither gains nor costs
HIGHEST_SCORE = 100  # log odds whose exponential still leaves room for sums
GRID = 2.0**16  # sums are exact on it, so that rounding errors break no ties


def mixed(pool: Pool, ratings: Ratings, weights: Mapping[str, float]) -> Transcripts:
    """The valid genes on the best paths through each locus."""
    strand, proposed = pool.strand, _scored_proposals(pool, ratings, weights)
    boundaries = nw.boundaries_of(proposed)
    if not len(boundaries):
        return NO_TRANSCRIPTS
    graph = nw.network(strand.code).graph
    scores = nw.move_scores(strand, proposed, boundaries)
    scores += _segment_scores(pool, ratings, boundaries)[:, graph.target]
    scores = np.round(scores * GRID) / GRID
    cuts = _locus_cuts(graph, scores, np.searchsorted(boundaries, strand.lefts))
    paths = best_paths(graph, scores, cuts)
    found = nw.genes_of(strand, np.tile(boundaries, PATHS), paths.ravel())
    # The network keeps the frame open, unless an exon is shorter than a codon.
    exons = found.exons
    valid = ~found.is_open & (exons.total(exons.right - exons.left <= 3) == 0)
    valid[~valid] = strand.is_valid(found[~valid])
    return found[valid]


def _locus_cuts(graph: hmm.Graph, scores: Floats, region_starts: Ints) -> Ints:
    """Posteriors near 1 are compared, so each region has a pass of its own, to round alike."""
    codes = np.arange(len(scores), dtype=np.uint32)
    path = hmm.viterbi(graph, scores, codes).edges
    begins = (graph.source[path] == nw.INTERGENIC) & (graph.target[path] != nw.INTERGENIC)
    genes_before = np.append(0, begins.cumsum()).tolist()
    cuts = {*region_starts.tolist(), len(scores)}
    for first, after in itertools.pairwise(sorted(cuts)):
        if genes_before[after] - genes_before[first] > 1:
            weights = np.exp(scores[first:after].clip(max=HIGHEST_SCORE))
            outside = hmm.posteriors(graph, weights, codes[: after - first])[:, nw.INTERGENIC]
            cuts.update(first + cut for cut in nw.locus_cuts(graph, path[first:after], outside))
    return np.array(sorted(cuts))


def best_paths(graph: hmm.Graph, scores: Floats, cuts: Ints) -> Edges:
    """[rank, boundary]. Loci are independent, so the nth best paths of all are laid end to end."""
    paths = np.zeros((PATHS, len(scores)), dtype=np.uint16)  # edge 0 stays intergenic
    codes, lists = np.arange(len(scores), dtype=np.uint32), np.empty((2, graph.n_states, PATHS))
    back = np.empty((np.diff(cuts).max(), graph.n_states, PATHS, 2), dtype=np.uint16)
    _trace_loci(graph.source, graph.target, scores, codes, cuts, lists, back, paths)
    return paths


_best_lists, _trace_lists = kernels.best_lists.function, kernels.trace_lists.function


@kernel(f"void({kernels.PROBLEM}, i8[::1], f8[:, :, ::1], u2[:, :, :, ::1], u2[:, ::1])")
def _trace_loci(
    source: Codes,
    target: Codes,
    scores: Floats,
    codes: Codes,
    cuts: Ints,
    lists: Floats,
    back: Edges,
    paths: Edges,
) -> None:
    """`hmm.n_best` from each cut to the next. Paths begin and end in state 0, the intergenic."""
    for locus in range(len(cuts) - 1):
        first, after = cuts[locus], cuts[locus + 1]
        lists[0] = -np.inf
        lists[0, 0, 0] = 0.0
        _best_lists(source, target, scores, codes[first:after], lists, back)
        _trace_lists(source, back, np.flatnonzero(lists[0, 0] > -np.inf), paths[:, first:after])


def _scored_proposals(
    pool: Pool, ratings: Ratings, weights: Mapping[str, float]
) -> dict[int, nw.Proposals]:
    """A splice site gets half the score of its best intron, as the states do not pair them."""
    scores = {kind: weigh(own, weights) for kind, own in of_elements(pool, ratings).items()}
    introns = pool.elements[ev.INTRON]
    for kind, ends in (ev.DONOR, introns.left), (ev.ACCEPTOR, introns.right):
        halves = np.full(len(scores[kind]), LONE_SITE)
        np.maximum.at(halves, pool.sites(kind).searchsorted(ends), scores[ev.INTRON] / 2)
        scores[kind] += halves
    strand, proposed = pool.strand, nw.proposals(pool.strand, pool.support.claims)
    for kind, move in nw.MOVE_AT.items():
        own, sites = proposed[move], pool.sites(kind)
        is_scored = is_among(own.position, sites)
        is_scored &= (own.frame == ev.UNKNOWN) | (own.frame == own.position % 3)
        score = np.append(scores[kind], 0)[sites.searchsorted(own.position)]
        proposed[move] = replace(own, score=np.where(is_scored, score, 0))
    # Any exon may be the first or the last, though no source says so.
    exons = pool.exons
    atgs, stops = strand.open_frames(exons.left, pool.frames)
    for move, at in (
        (nw.BEGIN, atgs[atgs < np.minimum(exons.right, stops)]),
        (nw.END, stops[stops <= strand.rights[strand.region_of(exons.left)]]),
    ):
        own = proposed[move]
        new = at[~is_among(at, np.sort(own.position[own.frame == own.position % 3]))]
        proposed[move] = nw.Proposals.joined([own, nw.Proposals.at(new, new % 3, UNPROPOSED_END)])
    return proposed


def _segment_scores(pool: Pool, ratings: Ratings, boundaries: Ints) -> Floats:
    """[segment after each boundary, state]. An intron needs some source's intron around it."""
    scores = np.where(nw.open_states(pool.strand, boundaries)[1:], 0, -np.inf)
    left, right = boundaries, np.append(boundaries[1:], boundaries[-1])
    for frame in range(3):
        bases = pool.support.coding(left, right, np.full(len(left), frame))
        aligned = bases[ratings.proteins].max(axis=0, initial=0)
        belief = (
            ratings.votes[ev.STOP] @ bases + PROTEIN_VOTE * aligned - NEUTRAL_VOTE * (right - left)
        )
        scores[:, nw.EXON + frame] += PER_BASE * belief
    introns = pool.elements[ev.INTRON]
    scores[Cover(introns.left, introns.right)(left, right) < right - left, nw.INTRON :] = -np.inf
    return scores
