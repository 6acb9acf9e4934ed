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
from genesuite.signals.strand import Strand

START, STOP, NEAR_STOP = (1 << bit for bit in range(3))
NEAR = 8  # codons by which a stop may move, or the aligner may misplace it
DONOR, ACCEPTOR = range(2)
NO_SITE = -5.0  # bits, for a splice site without its GT or AG
FRAME = 3  # the first bit that holds the frame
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
    circular: Bools


def signals_of(history: History, sign: int, code: GeneticCode) -> Signals:
    alignment = history.alignment
    circular = np.array([sequence.circular for sequence in alignment.sequences])
    by_codon = (START * (np.arange(len(code.is_stop)) == ATG) + STOP * code.is_stop).astype(
        np.uint8
    )
    return Signals(
        sign,
        found=_find_signals(alignment.cells, circular, sign, by_codon).T,
        trusted=history.trusted.T[::sign],
        cells=alignment.cells,
        sizes=np.array([len(sequence) for sequence in alignment.sequences]),
        circular=circular,
    )


@kernel("u1[:, ::1](u1[:, ::1], b1[::1], i8, u1[::1])")
def _find_signals(cells: Bases, circular: Bools, sign: int, by_codon: Bases) -> Bases:
    found = np.empty_like(cells)
    reach = 3 * NEAR
    margin = reach + 3  # bases around a row: N, or a circle's other end
    bases, bits = np.zeros((2, cells.shape[1] + 2 * margin), dtype=np.uint8)
    for row in range(len(cells)):
        line, size = cells[row, ::sign], 0
        for base in line:
            bases[margin + size] = T - base if sign < 0 and base < N else base
            size += base != GAP
        for step in range(margin):
            before, after = margin - 1 - step, margin + size + step
            bases[before] = bases[before + size] if circular[row] else N
            bases[after] = bases[after - size] if circular[row] else N
        for at in range(size + 2 * margin - 2):
            bits[at] = by_codon[25 * bases[at] + 5 * bases[at + 1] + bases[at + 2]]
        own = bits[margin : margin + size].copy()
        for step in range(-reach, reach + 1, 3):
            for at, near in enumerate(bits[margin + step : margin + step + size]):
                own[at] |= NEAR_STOP * (near == STOP)
        read = frame = 0
        for column, base in enumerate(line):
            found[row, column] = own[min(read, size - 1)] | frame << FRAME
            if base != GAP:
                read, frame = read + 1, frame + 1 if frame < 2 else 0
    return found


@kernel("void(u1[:, ::1], b1[::1], i8, i8[::1], i8, u1[:, :, ::1])")
def _ungapped_windows(
    cells: Bases, circular: Bools, sign: int, columns: Ints, before: int, windows: Bases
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

    def witnesses_among(self, rows: Ints) -> Bools:
        """[position, one of these rows]: the same for every position."""
        by_row = self.signals.trusted.T
        trusted: Bools = by_row[rows] & by_row[self.row] & (rows != self.row)[:, None]
        return trusted.T[self.columns]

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

    def windows(self, positions: Ints, before: int, width: int) -> Bases:
        """[position, row, offset]: each row's own bases, from so many before that column."""
        signals, columns = self.signals, self._at(positions)
        windows = np.empty((len(signals.cells), len(positions), width), dtype=np.uint8)
        _ungapped_windows(signals.cells, signals.circular, signals.sign, columns, before, windows)
        return windows.swapaxes(0, 1)

    def splice_bits(self, kind: int, positions: Ints) -> Floats:
        """[position, row]: the strength of each row's DONOR or ACCEPTOR there."""
        profile, core, pair = _SITES[kind]
        before = -profile.first_offset
        windows = self.windows(positions, before, len(profile.log_odds))
        bits = np.zeros(windows.shape[:2])
        for offset, log_odds in enumerate(profile.log_odds):
            bits += log_odds.take(windows[..., offset])
        is_site = (windows[..., before + core] == pair[0]) & (
            windows[..., before + core + 1] == pair[1]
        )
        return np.where(is_site, np.maximum(bits, NO_SITE), NO_SITE)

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
        begin, end = (turns * width + [first, last]).tolist()
        return _stopping(signals.found.T, signals.sizes, begin, end, int(anchor))

    def shifted(self, first: Ints, last: Ints) -> Bools:
        """[pair, row]: whether insertions and deletions between two bases break the frame."""
        span = (first - last)[:, None] + self._frame(self._at(last)) - self._frame(self._at(first))
        span += np.outer(self._turn(last) - self._turn(first), self.signals.sizes)
        broken: Bools = span % 3 > 0
        return broken & self.witnesses(first) & self.witnesses(last)


@kernel("b1[::1](u1[:, ::1], i8[::1], i8, i8, i8)")
def _stopping(found: Bases, sizes: Ints, begin: int, end: int, anchor: int) -> Bools:
    """`found` is [row, column]. The columns from begin to end may run on round a circle."""
    stops = np.zeros(len(found), dtype=np.bool_)
    for row, line in enumerate(found):
        for at in range(begin, end):
            turn, column = divmod(at, len(line)) if not 0 <= at < len(line) else (0, at)
            if line[column] & STOP:
                read = turn * sizes[row] + (line[column] >> FRAME) - (line[anchor] >> FRAME)
                stops[row] |= read % 3 == 0
    return stops
