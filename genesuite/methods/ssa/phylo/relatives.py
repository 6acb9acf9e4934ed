"""Signals in the other rows: whether they too have a start, a stop or an unbroken frame there."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.alignment import GAP
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import A, G, N, T
from genesuite.hmm.jit import kernel
from genesuite.methods.ssa.candidates import ATG
from genesuite.methods.ssa.phylo.history import History
from genesuite.methods.ssa.signals import ACCEPTOR as ACCEPTOR_PROFILE
from genesuite.methods.ssa.signals import DONOR as DONOR_PROFILE
from genesuite.methods.ssa.signals import slippery_sites
from genesuite.signals.strand import Strand

START, STOP, NEAR_STOP, SLIPPERY = (1 << bit for bit in range(4))
NEAR = 8  # codons by which a stop may move, or the aligner may misplace it
DONOR, ACCEPTOR = range(2)
NO_SITE = -5.0  # bits
FRAME = 4
# For each kind of site: its profile, and the offset and bases of the pair that it must have.
_SITES = (DONOR_PROFILE, 0, (G, T)), (ACCEPTOR_PROFILE, -2, (A, G))


@dataclass(frozen=True, eq=False)
class Signals:
    """[column, row] along one strand. A gap has the signals of the base after it."""

    sign: int
    found: Bases  # the bits above; from bit FRAME on, the row's bases before the column, modulo 3
    trusted: Bools
    cells: Bases  # [row, column], on the forward strand
    sizes: Ints  # [row]
    circular: Bases


def signals_of(history: History, sign: int, code: GeneticCode) -> Signals:
    alignment = history.alignment
    found = np.empty(alignment.cells.shape, dtype=np.uint8)
    for row, sequence in enumerate(alignment.sequences):
        layout = alignment.layout(row).read_along(sign)
        strand = Strand(sequence, layout.strand, code)
        bits = (strand.codons == ATG).view(np.uint8) * START + strand.is_stop.view(np.uint8) * STOP
        bits[slippery_sites(strand)] |= SLIPPERY
        cells = np.ascontiguousarray(alignment.cells[row, ::sign])
        _mark_near_stops(bits)
        _spread_signals(np.roll(bits[strand.turn], -layout.first), cells, found[row])
    return Signals(
        sign,
        found.T,
        trusted=history.trusted.T[::sign],
        cells=alignment.cells,
        sizes=np.array([len(sequence) for sequence in alignment.sequences]),
        circular=np.array([sequence.circular for sequence in alignment.sequences], dtype=np.uint8),
    )


@kernel("void(u1[::1])")
def _mark_near_stops(bits: Bases) -> None:
    for at in range(len(bits)):
        if bits[at] & STOP:
            for near in range(max(at - 3 * NEAR, at % 3), min(at + 3 * NEAR + 1, len(bits)), 3):
                bits[near] |= NEAR_STOP


@kernel("void(u1[::1], u1[::1], u1[::1])")
def _spread_signals(bits: Bases, cells: Bases, found: Bases) -> None:
    """Take the bits of a row's bases to its columns."""
    read = frame = 0
    for column in range(len(cells)):
        found[column] = bits[min(read, len(bits) - 1)] | frame << FRAME
        if cells[column] != GAP:
            read, frame = read + 1, frame + 1 if frame < 2 else 0


@kernel("void(u1[:, ::1], u1[::1], i8, i8[::1], i8, u1[:, :, ::1])")
def _ungapped_windows(
    cells: Bases, circular: Bases, sign: int, columns: Ints, before: int, windows: Bases
) -> None:
    """[row, column, offset]: each row's own bases, of which so many lie before the column."""
    width = cells.shape[1]
    for row in range(len(cells)):
        for site in range(len(columns)):
            for step in -1, 1:
                offset, column = before - (step < 0), columns[site] - (step < 0)
                while 0 <= offset < windows.shape[2]:
                    base = N
                    if circular[row] or 0 <= column < width:
                        place = column if 0 <= column < width else column % width
                        base = cells[row, place if sign > 0 else width - 1 - place]
                    column += step
                    if base != GAP:
                        windows[row, site, offset] = T - base if sign < 0 and base < N else base
                        offset += step


@dataclass(frozen=True, eq=False)
class Relatives:
    """The other rows, as seen from one strand of one row. Positions are that strand's."""

    signals: Signals
    row: int
    columns: Ints  # of each position
    first: int  # the position in the first of them
    weights: Floats  # [row]: its share of the tree's length; none for the row itself

    def _at(self, positions: Ints) -> Ints:
        return self.columns[positions % len(self.columns)]

    def _turn(self, positions: Ints) -> Ints:
        """How often the columns have begun again before each position."""
        return (positions - self.first) // len(self.columns)

    def _frame(self, columns: Ints) -> Bases:
        return self.signals.found[columns] >> np.uint8(FRAME)

    def witnesses(self, positions: Ints) -> Bools:
        """[position, row]: whether that other row is there, and both are well aligned."""
        trusted = self.signals.trusted[self._at(positions)]
        trusted &= trusted[:, self.row, None].copy()
        trusted[:, self.row] = False
        return trusted

    def have(self, signal: int, positions: Ints) -> Bools:
        return self.signals.found[self._at(positions)] & signal > 0

    def mean(self, values: Floats | Bools, positions: Ints, otherwise: float) -> Floats:
        """The mean of [position, row] over the witnesses, in which close kin count once."""
        present = self.witnesses(positions) * (self.weights + 1e-9)
        total = present.sum(axis=1)
        return np.where(total > 0, (present * values).sum(axis=1) / total.clip(1e-12), otherwise)

    def lacking(self, signal: int, positions: Ints) -> Floats:
        """The share of the witnesses without the signal."""
        return self.mean(~self.have(signal, positions), positions, 0.0)

    def splice_bits(self, kind: int, positions: Ints) -> Floats:
        """[position, row]: the strength of each row's DONOR or ACCEPTOR there."""
        signals, (profile, core, pair) = self.signals, _SITES[kind]
        width, before = len(profile.log_odds), -profile.first_offset
        windows = np.empty((len(signals.cells), len(positions), width), dtype=np.uint8)
        columns = self._at(positions)
        _ungapped_windows(signals.cells, signals.circular, signals.sign, columns, before, windows)
        bits = np.zeros(windows.shape[:2])
        for offset, log_odds in enumerate(profile.log_odds):
            bits += log_odds.take(windows[..., offset])
        is_site = (windows[..., before + core] == pair[0]) & (
            windows[..., before + core + 1] == pair[1]
        )
        return np.where(is_site, np.maximum(bits, NO_SITE), NO_SITE).T

    def splice_sites(self, strand: Strand, kind: int, least: float) -> tuple[Ints, Floats]:
        """This row's sites whose mean strength in the others is at least this.

        Their strength is halfway between that mean and this row's own.
        """
        profile, core, (first, second) = _SITES[kind]
        positions = np.flatnonzero(strand.codons // 5 == 5 * first + second) - core
        positions = positions[profile.score(strand.bases, positions) > 0]
        by_row = self.splice_bits(kind, positions)
        others = self.mean(by_row, positions, NO_SITE)
        return positions[others >= least], (others + by_row[:, self.row])[others >= least] / 2

    def stopping(self, codon: int, begin: int, end: int) -> Bools:
        """[row]: whether it has a stop from begin to end, in its own frame of this codon."""
        signals, (first, last, anchor) = self.signals, self._at(np.array([begin, end, codon]))
        width = len(signals.found)
        turns = self._turn(np.array([begin, end])) - self._turn(np.array([codon]))
        turn, columns = np.divmod(np.arange(*(turns * width + [first, last])), width)
        read = self._frame(columns) + np.outer(turn, signals.sizes) - self._frame(anchor)
        stops: Bools = ((signals.found[columns] & STOP > 0) & (read % 3 == 0)).any(axis=0)
        return stops

    def shifted(self, first: Ints, last: Ints) -> Bools:
        """[pair, row]: whether insertions and deletions between two bases break the frame."""
        span = (first - last)[:, None] + self._frame(self._at(last)) - self._frame(self._at(first))
        span += np.outer(self._turn(last) - self._turn(first), self.signals.sizes)
        broken: Bools = span % 3 > 0
        return broken & self.witnesses(first) & self.witnesses(last)
