"""The paper's eight states, stepping from event to event and not from base to base.

A state is the set of frames that code on one strand. It changes only at an entry, where a frame
may begin, and at the end of an ORF, where it must stop. Each step weighs the bases since the
last event and then the event. Because an entry fixes where its gene will end, the entry's weight
can depend on the whole gene: that is how the HMM gets a model of gene length.
"""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from genesuite import hmm
from genesuite.arrays import Codes, Floats, Ints
from genesuite.hmm import kernels
from genesuite.hmm.jit import kernel

EDGES = [(state, state ^ change) for state in range(8) for change in (0, 1, 2, 4)]
SOURCE, TARGET = np.array(EDGES, dtype=np.uint32).T.copy()
NO_GENE_CROSSES = np.zeros((1, 2), dtype=np.int64)  # `Chain.ends` of a linear sequence
FAINT_PASS = 1e-12  # the share of all paths below which a pair of ends is not followed back
# A chain is short, and a circle's is summed many times over, so one kernel runs the core's passes.
_forward, _backward = kernels.forward.function, kernels.backward.function

# What can happen to a frame at an event. NEEDED is an END that the frame must reach coding.
NOTHING, ENTER, SLIP_IN, END, NEEDED_END = range(5)
LIMIT = 200.0  # on log weights, so that no product of two leaves the range of floats


def _moves() -> tuple[Floats, Floats]:
    """[event * 3 + frame, edge]: the edges that are free, and those that take the entry."""
    free, entering = np.zeros((2, 5, 3, len(EDGES)))
    stay = SOURCE == TARGET
    for frame in range(3):
        bit, host = 1 << frame, 1 << (frame + 1) % 3
        coding = SOURCE & bit > 0
        toggle = bit == SOURCE ^ TARGET
        free[[NOTHING, ENTER, SLIP_IN], frame] = stay
        entering[ENTER, frame] = toggle & ~coding
        entering[SLIP_IN, frame] = toggle & ~coding & (SOURCE & host > 0)
        free[END, frame] = np.where(coding, toggle, stay)
        free[NEEDED_END, frame] = coding & toggle
        entering[[END, NEEDED_END], frame] = coding & stay  # a read-through into the next ORF
    return free.reshape(15, -1), entering.reshape(15, -1)


FREE, ENTERING = _moves()


@dataclass(frozen=True, eq=False)
class Posterior:
    log_weight: float  # of all paths together
    entries: Floats  # [event]: that its entry is taken
    states: Floats  # [event, state]: over the bases before it


@dataclass(frozen=True, eq=False)
class Chain:
    event: Ints
    frame: Ints
    # [pair, 2]: states in which a path may begin and end. On a circle, genes cross the origin.
    ends: Ints = field(default_factory=lambda: NO_GENE_CROSSES)

    def requiring(self, events: Ints) -> Self:
        """Allow only paths on which the ORFs that end at these events are genes."""
        event = self.event.copy()
        event[events] = NEEDED_END
        return replace(self, event=event)

    def posterior(self, entry_scores: Floats, state_scores: Floats) -> Posterior:
        """Sum over paths, given log weights: [event], -inf without an entry, and [event, state]."""
        steps = len(self.event)
        if entry_scores.shape != (steps,) or state_scores.shape != (steps, 8):
            raise ValueError("a chain needs scores for each of its events")
        entries, states = np.zeros(steps), np.zeros((steps, 8))
        log_weight = _sum_paths(
            self.event, self.frame, self.ends, entry_scores, state_scores, entries, states
        )
        if log_weight == -np.inf:
            raise hmm.NoPathError(steps)
        return Posterior(log_weight, entries, states)


@kernel("f8(i8[::1], i8[::1], i8[:, ::1], f8[::1], f8[:, ::1], f8[::1], f8[:, ::1])")
def _sum_paths(
    event: Ints,
    frame: Ints,
    ends: Ints,
    entry_scores: Floats,
    state_scores: Floats,
    entries: Floats,
    states: Floats,
) -> float:
    """Add the posteriors to `entries` and `states`; return the log weight, -inf without a path."""
    steps, move = len(event), event * 3 + frame
    weights, counts = np.empty((steps, len(SOURCE))), np.zeros((steps, len(SOURCE)))
    taken_out = _edge_weights(move, entry_scores, state_scores, weights)
    codes: Codes = np.arange(steps).astype(np.uint32)
    alpha, scale = np.zeros((len(ends), steps + 1, 8)), np.empty((len(ends), steps))
    log_weights, total = np.full(len(ends), -np.inf), -np.inf
    for pair in range(len(ends)):
        alpha[pair, 0, ends[pair, 0]] = 1.0
        if _forward(SOURCE, TARGET, weights, codes, 0, alpha[pair], scale[pair]) == steps:
            log_weights[pair] = np.log(alpha[pair, steps, ends[pair, 1]])
            for factor in scale[pair]:
                if factor != 1.0:
                    log_weights[pair] -= np.log(factor)
            total = np.logaddexp(total, log_weights[pair])
    for pair in range(len(ends)):
        share, last = np.exp(log_weights[pair] - total), ends[pair, 1]
        if share > FAINT_PASS:
            beta = np.zeros((2, 8))
            beta[0, last] = share / alpha[pair, steps, last]
            _backward(SOURCE, TARGET, weights, codes, alpha[pair], scale[pair], beta, counts)
    for step in range(steps):
        taken = 0.0
        for edge in range(len(SOURCE)):
            taken += counts[step, edge] * ENTERING[move[step], edge]
            states[step, SOURCE[edge]] += counts[step, edge]
        entries[step] = taken
    return total + taken_out


def _edge_weights(move: Ints, entry_scores: Floats, state_scores: Floats, weights: Floats) -> float:
    """Fill [event, edge], relative to each event's best state; return the log of what that took."""
    taken_out = 0.0
    for event in range(len(move)):
        top, entry = -np.inf, np.exp(min(entry_scores[event], LIMIT))
        for state in range(8):
            top = max(top, state_scores[event, state])
        taken_out += top
        for state in range(8):
            stay = np.exp(max(state_scores[event, state] - top, -LIMIT))
            for edge in range(4 * state, 4 * state + 4):
                way = FREE[move[event], edge] + ENTERING[move[event], edge] * entry
                weights[event, edge] = stay * way
    return taken_out
