"""The isolate's codons beside those of a reference's gene."""

from functools import cached_property

import numpy as np

from genesuite.genes.events import ANY_RESIDUE, EventKind
from genesuite.genes.gene import Gene
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import N, word_code, word_codes
from genesuite.methods.carry.aligning import UNALIGNED, counted_on
from genesuite.methods.carry.transcript import Transcript

ATG, STOP, UNKNOWN = word_code("ATG"), ord("*"), ord(ANY_RESIDUE)
LEAST_BASES = 30  # of a gene, that the isolate must have
WITNESSES = 21  # aligned bases on each side of a gap, which show whether it is really there
SURE_IDENTITY = 0.85  # of those
READTHROUGH_REACH = 9  # bases from its aligned place, within which a stop is still that one


class Reading:
    """Offsets count the bases of the reference's CDS, and places those of the transcript."""

    def __init__(self, transcript: Transcript, code: GeneticCode, cut: tuple[bool, bool]) -> None:
        """`cut` says whether the gene goes on beyond the isolate's bounds, before and after."""
        self.transcript, self.model, self.cut = transcript, transcript.model, cut
        pairing, phase = transcript.pairing, transcript.model.phase
        self.positions, self.places = (column[phase:] for column in transcript.places())
        self.offsets = np.flatnonzero((self.places != UNALIGNED) & pairing.compared[self.positions])
        self.codons = word_codes(transcript.bases, 3)
        self.by_codon = np.frombuffer(code.residue_by_code, dtype=np.uint8)
        self.residues = self.by_codon[self.codons]
        self.model_codons = word_codes(pairing.reference[self.positions], 3)[::3]
        self.model_residues = self.by_codon[self.model_codons][: len(self.places) // 3]
        self.unexplained_stops: list[int] = []  # read through, though the reference does not say so
        self.read_through = self._read_through()
        stops = np.flatnonzero(self.residues == STOP)
        stops = stops[~np.isin(stops, list(self.read_through))]
        self.stops = [stops[stops % 3 == frame] for frame in range(3)]

    @cached_property
    def protein_identity(self) -> float:
        """Among the codons that the isolate has, in whatever frame they now lie."""
        places = self.places[::3][: len(self.model_residues)]
        residues = self.residues[places]
        compared = (places != UNALIGNED) & (residues != UNKNOWN)
        return float((compared & (residues == self.model_residues)).sum() / max(compared.sum(), 1))

    def frames(self) -> list[Gene]:
        """Each stretch that is aligned in one frame, whatever stops it holds."""
        offsets = self.offsets[self.offsets % 3 == 0]
        places = self.places[offsets]
        runs = np.split(places, np.flatnonzero(np.diff(places) % 3) + 1)
        long = (run for run in runs if 3 * len(run) >= LEAST_BASES)
        return [self.transcript.gene(int(run[0]), int(run[-1]), {}) for run in long]

    def expected(self, offset: int) -> int:
        """The place of a base of the reference, counted on from the nearest that is aligned."""
        return counted_on(offset, self.offsets, self.places)

    def _read_through(self) -> dict[int, str]:
        """The isolate's stops that answer to those within the reference's gene."""
        stated = {x.position: x.residue for x in self.model.events_of(EventKind.READTHROUGH)}
        found = {}
        for codon in np.flatnonzero(self.model_residues[:-1] == STOP) if len(self.offsets) else ():
            expected = self.expected(3 * int(codon))
            for step in sorted(range(-READTHROUGH_REACH, READTHROUGH_REACH + 1, 3), key=abs):
                if (
                    0 <= expected + step < len(self.codons)
                    and self.residues[expected + step] == STOP
                ):
                    found[expected + step] = stated.get(self.positions[3 * codon], ANY_RESIDUE)
                    if self.positions[3 * codon] not in stated:
                        self.unexplained_stops.append(expected + step)
                    break
        return found

    def main_orf(self) -> range:
        """The places of the codons in the open frame that holds most of the gene."""
        places = self.places[self.offsets]
        codon_places = places - self.offsets % 3
        frames, orfs = codon_places % 3, np.zeros_like(places)
        for frame, stops in enumerate(self.stops):
            orfs[frames == frame] = 3 * stops.searchsorted(codon_places[frames == frame]) + frame
        number, frame = divmod(int(np.bincount(orfs).argmax()), 3)
        edges = [frame - 3, *self.stops[frame].tolist(), len(self.codons)]
        return range(edges[number] + 3, edges[number + 1], 3)

    @property
    def had_start(self) -> bool:
        return is_start(self.model_codons[0]) and not self.model.partial_start

    @property
    def start_is_unread(self) -> bool:
        start = self.expected(0)
        return self.cut[0] or start < 0 or N in self.transcript.bases[start : start + 3]


def is_start(codon: int) -> bool:
    """ATG, or one base from it."""
    return sum(codon // 5**place % 5 == ATG // 5**place % 5 for place in range(3)) >= 2
