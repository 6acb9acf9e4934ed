"""Where a carried gene starts and stops in the isolate."""

import numpy as np

from genesuite.arrays import Bases
from genesuite.genes.sequence import N, word_codes
from genesuite.methods.carry.reading import ATG, STOP, SURE_IDENTITY, WITNESSES, Reading, is_start
from genesuite.methods.carry.transcript import FLANK

START_REACH = 24  # bases by which a poor alignment may misplace a start
FIRST_START_REACH = 450  # bases by which the first ATG may move, in a gene of one part
FAIR_IDENTITY = 0.6  # around a start, and of the protein; below it, chance may align an ATG there
MOST_OF_A_GENE = 0.7  # the share that makes a later start the gene's, when the first leads nowhere


def find_start(reading: Reading) -> tuple[int, bool]:
    """The place of the first codon, and whether the gene begins before it."""
    if reading.start_is_unread:
        offset = int(reading.offsets[0])
        return int(reading.places[offset] + -offset % 3), True
    expected, orf = reading.expected(0), reading.main_orf()
    is_atg = reading.codons[orf.start : orf.stop : 3] == ATG
    starts = (orf.start + 3 * np.flatnonzero(is_atg)).tolist()
    nearest_codon = _nearest(orf, expected)
    if not reading.had_start:
        cut_by_its_end = reading.model.left < 3 and starts and starts[0] < expected
        return (starts[0], False) if cut_by_its_end else (nearest_codon, True)
    codon, identity = reading.codons[expected], _identity_at_start(reading)
    kept = codon == ATG or (reading.model_codons[0] != ATG and is_start(codon))
    if identity < SURE_IDENTITY:
        # Ribosomes take the first of those that might answer to the reference's.
        is_lost = not kept or min(identity, reading.protein_identity) < FAIR_IDENTITY
        is_free = is_lost and len(reading.model.parts) == 1 and _had_first_start(reading)
        reach = FIRST_START_REACH if is_free else START_REACH
        if near := [place for place in starts if abs(place - expected) <= reach]:
            return near[0], False
    if kept and (expected in orf or identity >= SURE_IDENTITY):
        return expected, False
    nearest = min(starts, key=lambda place: abs(place - expected), default=None)
    if nearest is None:
        return (expected, False) if kept else (nearest_codon, True)
    leaves_most = orf.stop - nearest >= MOST_OF_A_GENE * len(reading.places)
    return (expected if kept and not leaves_most else nearest), False


def find_end(reading: Reading, first: int) -> tuple[int, bool]:
    """The place after the last codon, and whether the gene goes on beyond it."""
    stops = reading.stops[first % 3]
    stop = int(stops[stops.searchsorted(first)]) if len(stops) and stops[-1] >= first else None
    expected = reading.expected(len(reading.places) - 1) + 1
    last_read = int(reading.places[reading.offsets[-1]]) + 1
    unread = N in reading.transcript.bases[max(expected - 3, 0) : expected]
    if (reading.cut[1] or unread) and (stop is None or stop + 3 > last_read):
        return last_read, True
    if stop is None:
        return len(_without_trailing_unknown(reading.transcript.bases)), True
    return stop + 3, False


def _had_first_start(reading: Reading) -> bool:
    """Whether the reference's gene begins at the first ATG of its open frame."""
    start = reading.model.left
    before = reading.transcript.pairing.reference[max(start - FLANK, start % 3) : start]
    codons = word_codes(before, 3)[::3]
    last = codons[(codons == ATG) | (reading.by_codon[codons] == STOP)][-1:]
    return reading.model_codons[0] == ATG and ATG not in last


def _identity_at_start(reading: Reading) -> float:
    pairing, first = reading.transcript.pairing, reading.model.left
    around = slice(max(first - WITNESSES, 0), first + WITNESSES)
    return float(pairing.same[around].sum() / max(pairing.compared[around].sum(), 1))


def _nearest(orf: range, place: int) -> int:
    """The open frame's codon that lies nearest to a place."""
    return orf[min(max(round((place - orf.start) / 3), 0), len(orf) - 1)] if orf else place


def _without_trailing_unknown(bases: Bases) -> Bases:
    return bases[: np.flatnonzero(bases != N)[-1] + 1]
