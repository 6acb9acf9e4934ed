"""Signs at the ends of an element, which tell the order and superfamily of non-coding ones."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from genesuite.arrays import Bases, Floats
from genesuite.genes.sequence import A, C, G, N, T, encode, other_strand
from genesuite.hmm.jit import kernel
from genesuite.methods.te.features import Ramp

REACH = 130  # bases that are read at each end
TERMINUS = 12  # of them, whose letters are features
SLACK = 10  # bases by which an inverted repeat may begin late, at either end
# The inner promoter of a tRNA, which most SINEs keep: two boxes, so many bases from start to start.
A_BOX, B_BOX, BOX_DISTANCES = "TRGCYYAGTGG", "GGTTCRANTCC", range(36, 62)
BOX_MATCH = 0.88  # the chance that a base of a box is as written
TAIL = 30  # bases in which a retroposon may end with a short tandem repeat
TAIL_UNITS = range(1, 7)  # bases
# Where an inverted repeat begins is scored in matching bases.
OPENING_BONUS = 2  # if its first two match
LATE_COST, LATE_BASE_COST = 4, 0.1  # if it begins late at all, and for each base
OUTERMOST = 4  # bases at each end whose letters are features even if the ends differ
# A Helitron has a hairpin just before its end.
HAIRPIN_ARM, HAIRPIN_REACH = 10, 50  # bases
SHORTEST_LOOP, LONGEST_LOOP = 2, 5
_PAIRS = np.full((N + 1, N + 1), -2.0)  # the score of two bases that face each other in its stem
_PAIRS[[A, T, C, G], [T, A, G, C]] = 0.7, 0.7, 1.5, 1.5
# The shipped networks were fitted to these: the score from which each sign counts, and its most.
PROMOTER_RAMP, B_BOX_RAMP = Ramp(start=8, most=12), Ramp(start=5, most=10)
PERIODIC_RAMP, HAIRPIN_RAMP = Ramp(start=0.5, most=1), Ramp(start=6, most=8)
PROMOTER, HELITRON_END = 0, -1  # among the `signals`
_MEANINGS = {"R": "AG", "Y": "CT", "N": "ACGT"}


def read_ends(sequences: list[Bases]) -> Bases:
    """[sequence, end, place]: each end read inwards, the last on the other strand."""
    ends = np.full((len(sequences), 2, REACH), N, dtype=np.uint8)
    for own, bases in zip(ends, sequences, strict=True):
        own[0, : len(bases)], own[1, : len(bases)] = bases[:REACH], other_strand(bases[-REACH:])
    return ends


def termini(ends: Bases) -> Floats:
    """The letters that both ends share, from where their inverted repeat begins."""
    windows = sliding_window_view(ends[:, :, : SLACK + TERMINUS], TERMINUS, axis=2)
    same = (windows[:, 0, :, None] == windows[:, 1, None]) & (windows[:, 0, :, None] < N)
    late = np.add.outer(range(SLACK + 1), range(SLACK + 1))
    scores = same.sum(axis=-1) + OPENING_BONUS * same[..., :2].all(axis=-1)
    scores = scores - LATE_COST * (late > 0) - LATE_BASE_COST * late
    best = scores.reshape(len(ends), -1).argmax(axis=1)
    rows, (left, right) = np.arange(len(ends)), np.divmod(best, SLACK + 1)
    shared = np.where(same[rows, left, right], windows[rows, 0, left], N)
    repeat = same[rows, left, right].mean(axis=1)
    letters = np.eye(N + 1)[shared][..., :N].reshape(len(ends), -1)
    outermost = np.eye(N + 1)[ends[:, :, :OUTERMOST]][..., :N].sum(axis=1).reshape(len(ends), -1)
    return np.column_stack([letters * repeat[:, None], outermost / 2, repeat, best == 0])


def signals(ends: Bases) -> Floats:
    """Those of SINEs, LINEs and Helitrons, on the strand that shows each best."""
    boxes = _box_scores(ends, A_BOX), _box_scores(ends, B_BOX)
    promoter = np.max(
        [(boxes[0][..., :-gap] + boxes[1][..., gap:]).max(axis=-1) for gap in BOX_DISTANCES], axis=0
    )
    tails = ends[:, ::-1]  # the end that goes with each head, on the other strand
    recurs = (tails[..., :TAIL] == tails[..., unit : TAIL + unit] for unit in TAIL_UNITS)
    periodic = np.max([same.mean(axis=-1) for same in recurs], axis=0) * (tails[..., TAIL] < N)
    begins_tc = (ends[..., :2] == (T, C)).all(axis=-1) | (ends[..., :3] == (A, T, C)).all(axis=-1)
    ends_ctrr = np.zeros(begins_tc.shape, dtype=bool)
    for skipped in 0, 1:  # the T of the target site may be included
        last = tails[..., skipped : skipped + 4]
        ends_ctrr |= np.isin(last[..., :2], (C, T)).all(axis=-1) & (last[..., 2:] == (A, G)).all(-1)
    stems = np.zeros(ends.shape[:2])
    score_hairpins(np.ascontiguousarray(tails).reshape(-1, REACH), stems.ravel())
    by_strand = [
        PROMOTER_RAMP(promoter),
        B_BOX_RAMP(boxes[1].max(axis=-1)),
        PERIODIC_RAMP(periodic),
        (tails[..., :TAIL] == T).mean(axis=-1),
        begins_tc & ends_ctrr,
        HAIRPIN_RAMP(stems),
        HAIRPIN_RAMP(stems) * ends_ctrr,
    ]
    return np.column_stack([values.max(axis=1) for values in by_strand])


def _box_scores(ends: Bases, box: str) -> Floats:
    """The log odds of the box at each place."""
    scores = np.zeros((*ends.shape[:2], REACH - len(box) + 1), dtype=np.float32)
    for place, letter in enumerate(box):
        allowed = encode(_MEANINGS.get(letter, letter))
        chances = np.full(N + 1, (1 - BOX_MATCH) / 4)
        chances[allowed] += BOX_MATCH / len(allowed)
        scores += np.log(4 * chances).astype(np.float32)[ends[..., place : place + scores.shape[2]]]
    return scores.astype(float)


@kernel("void(u1[:, ::1], f8[::1])")
def score_hairpins(ends: Bases, best: Floats) -> None:
    """Raise `best` to the score of the best stem near each end, read outwards from its loop."""
    for n in range(len(ends)):
        for loop_start in range(HAIRPIN_ARM, HAIRPIN_REACH):
            for loop_end in range(loop_start + SHORTEST_LOOP, loop_start + LONGEST_LOOP + 1):
                score = top = 0.0
                for k in range(HAIRPIN_ARM):
                    score += _PAIRS[ends[n, loop_start - 1 - k], ends[n, loop_end + k]]
                    top = max(top, score)
                best[n] = max(best[n], top)
