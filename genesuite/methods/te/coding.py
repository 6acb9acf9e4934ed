"""The coding parts of an element, intact or decayed, read through its frameshifts."""

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.genes.events import EventKind, joins
from genesuite.genes.gene import Annotation, Gene, in_order, reading_frame
from genesuite.genes.genetic_code import GeneticCode, genetic_code
from genesuite.genes.sequence import N, Sequence, encode, other_strand
from genesuite.intervals import Part, Track, runs
from genesuite.methods.te.chains import ChainHmm
from genesuite.methods.te.composition import WORD, transposon_chains
from genesuite.methods.te.default import Model
from genesuite.methods.te.examples import known_bases
from genesuite.methods.te.paper import PaperModel
from genesuite.methods.te.scan import OUTSIDE
from genesuite.methods.te.taxonomy import LABELS, TRANSPOSON_CLASSES
from genesuite.methods.te.words import conditional, cycle_frequencies, stop_words, words
from genesuite.signals.gaps import gaps


class Decay(NamedTuple):
    """Rates for each base."""

    substitutions: float
    frameshifts: float
    openings: float  # of a new coding part


class Reader(NamedTuple):
    """One of the HMMs that may read a strand."""

    label: int
    stage: str  # of decay; empty for the paper's method
    hmm: ChainHmm


DECAY = {
    "intact": Decay(substitutions=0.0, frameshifts=1e-7, openings=1e-6),
    "decayed": Decay(substitutions=0.08, frameshifts=4e-3, openings=1e-3),
}
HANDICAP = 0.012  # log odds for each base, as blurred chains suit an intact but unusual element too
CLOSE = 2e-4  # the chance at each base that a coding part ends
READ_THROUGH = 2e-5  # the chance of a stop codon within an intact frame
BEGIN_CODING = 0.01  # the chance that an element begins at a given codon position
SHORTEST = 60  # bases in a coding part that is reported
VARIETY_WORD = 12  # bases
LEAST_VARIETY = 0.3  # distinct words for each base; a simple repeat has fewer
# Codons after a coding part in which a stop codon ends it. An intact frame runs on to its stop.
STOP_REACH = {"intact": 100, "decayed": 5, "": 5}


def find_coding(
    model: Model | PaperModel, sequence: Sequence, label: int | None = None, tracks: bool = False
) -> Annotation:
    """Each strand is read by the model that explains it best, of the class if that is given.

    The paper's method keeps the better strand. The default adds what the other has elsewhere.
    """
    code, size, bases = genetic_code(model.genetic_code), len(sequence), encode(sequence.letters)
    strands = {1: bases, -1: other_strand(bases)}
    readers = [reader for reader in _readers(model) if label in (None, reader.label)]
    best = {}
    for strand, read in strands.items():
        handicap = HANDICAP * known_bases(read)
        scores = [hmm.log_odds(read) - handicap * (stage == "decayed") for _, stage, hmm in readers]
        best[strand] = max(scores), readers[int(np.argmax(scores))]
    order = sorted(strands, key=lambda strand: -best[strand][0])
    genes: list[Gene] = []
    frames: dict[int, Track] = {}
    taken, total = np.zeros(size, dtype=bool), np.zeros(size)
    for strand in order[: 1 if isinstance(model, PaperModel) else 2]:
        label, stage, hmm = best[strand][1]
        # What the better strand has claimed is hidden, or its shadow would be called too.
        read = np.where(taken[::strand], N, strands[strand]).astype(np.uint8)
        states, posteriors = hmm.best_states(read), hmm.posteriors(read, np.eye(len(hmm.final), 3))
        for start, end in zip(*gaps(read), strict=True):
            states[start:end], posteriors[start:end] = OUTSIDE, 0
        own = sequence if strand > 0 else sequence.reverse_complement()
        for gene in _genes(states, posteriors.sum(axis=1), own, read, code, STOP_REACH[stage]):
            gene = gene.noting(te_class=LABELS[label], **({"decay": stage} if stage else {}))
            genes.append(gene if strand > 0 else gene.mirrored(size))
            taken[genes[-1].left : genes[-1].right] = True
        total = np.maximum(total, posteriors.sum(axis=1)[::strand])
        frames |= _frame_tracks(posteriors, strand) if tracks else {}
    coding = Track(np.arange(size + 1), total).rounded(2) if tracks else None
    return Annotation(sequence, code, in_order(genes), coding=coding, frames=frames)


@lru_cache(maxsize=2)
def _readers(model: Model | PaperModel) -> list[Reader]:
    if isinstance(model, PaperModel):
        return [Reader(label, "", model.hmms[label]) for label in TRANSPOSON_CLASSES]
    return [
        Reader(label, stage, _decayed(_without_stops(model, label), rates))
        for label in TRANSPOSON_CLASSES
        for stage, rates in DECAY.items()
    ]


def _without_stops(model: Model, label: int) -> Floats:
    """The counts include each ORF's last codon, which is no reason to read through a stop."""
    chains = transposon_chains(model.counts.of_class(label), 0)
    chains[2, np.tile(stop_words(model.genetic_code), 4 ** (WORD - 3))] = READ_THROUGH
    return conditional(chains)


def _decayed(chains: Floats, decay: Decay) -> ChainHmm:
    """The paper's four states, emitting what the chains would after random substitutions."""
    substitutions, shifts, opens = decay
    shares = np.vstack([cycle_frequencies(chains[rows], WORD) for rows in ([0, 1, 2], [OUTSIDE])])
    change = np.eye(4) * (1 - substitutions * 4 / 3) + substitutions / 3
    shares = shares.reshape(4, *[4] * WORD)
    for _ in range(WORD):
        shares = np.tensordot(shares, change, axes=(1, 0))
    transitions = np.zeros((4, 4))
    transitions[:3, :3] = shifts / 2 + np.roll(np.eye(3), 1, axis=1) * (1 - 1.5 * shifts - CLOSE)
    transitions[:3, 3], transitions[3] = CLOSE, (*[opens / 3] * 3, 1 - opens)
    initial = np.array([*[BEGIN_CODING] * 3, 1 - 3 * BEGIN_CODING])
    return ChainHmm(transitions, conditional(shares.reshape(4, -1)), initial, np.ones(4))


def _genes(
    states: Ints, coding: Floats, sequence: Sequence, bases: Bases, code: GeneticCode, reach: int
) -> list[Gene]:
    genes = []
    for start, end in zip(*runs(states < 3), strict=True):
        parts = _whole_codons(states, int(start), int(end))
        # Simple repeats have no stop codons either.
        n_words = len(np.unique(words(bases[start:end], VARIETY_WORD)))
        varied = n_words > LEAST_VARIETY * (end - start)
        if sum(b - a for a, b in parts) < SHORTEST or not varied:
            continue
        first, last = parts[-1]
        ahead = code.translate(sequence.letters[last - 3 : last + 3 * reach]).find("*")
        if ahead >= 0 and (bases[last : last + 3 * ahead] != N).all():
            parts[-1] = first, last + 3 * ahead
        gene = Gene(
            1,
            tuple(parts),
            partial_start=not sequence.letters.startswith("ATG", parts[0][0]),
            partial_end=code.translate(sequence.cut(parts[-1][1] - 3, parts[-1][1])) != "*",
            probability=float(coding[start:end].mean()),
            events=joins(EventKind.DECAY, 1, parts),
        )
        if stops := gene.protein(sequence, code).count("*"):
            gene = gene.flagged("inner_stop").noting(inner_stops=str(stops))
        genes.append(gene)
    return genes


def _whole_codons(states: Ints, start: int, end: int) -> list[Part]:
    """A run of coding states, split at its frameshifts and less the codons that they break."""
    shifts = start + 1 + np.flatnonzero(np.diff(states[start:end]) % 3 != 1)
    bounds = [start, *shifts.tolist(), end]
    parts = [
        (a + int(-states[a] % 3), b - int((states[b - 1] + 1) % 3))
        for a, b in itertools.pairwise(bounds)
    ]
    return [(a, b) for a, b in parts if b > a]


def _frame_tracks(posteriors: Floats, strand: int) -> dict[int, Track]:
    places, size = np.arange(len(posteriors)), len(posteriors)
    tracks = {}
    for first in range(3):
        track = Track(np.arange(size + 1), posteriors[places, (places - first) % 3]).rounded(2)
        frame = reading_frame(strand, first if strand > 0 else size - first)
        tracks[frame] = track if strand > 0 else track.mirrored()
    return tracks
