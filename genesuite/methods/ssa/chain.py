"""The paper's eight states, stepping from event to event and not from base to base.

A state is the set of frames that code on one strand. It changes only at an entry, where a frame
may begin, and at the end of an ORF, where it must stop. Each step weighs the bases since the
last event and then the event. Because an entry fixes where its gene will end, the entry's weight
can depend on the whole gene: that is how the HMM gets a model of gene length.
"""

from dataclasses import dataclass, replace
from functools import cache
from typing import Self

import numpy as np

from genesuite import hmm
from genesuite.arrays import Floats, Ints
from genesuite.hmm.jit import kernel

EDGES = [(state, state ^ change) for state in range(8) for change in (0, 1, 2, 4)]
GRAPH = hmm.Graph.of(EDGES, initial=np.arange(8) == 0, final=np.arange(8) == 0)
SOURCE, TARGET = GRAPH.source.astype(np.int64), GRAPH.target.astype(np.int64)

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
BY_SOURCE = np.eye(8)[SOURCE]


@dataclass(frozen=True, eq=False)
class Posterior:
    log_weight: float  # of all paths together
    entries: Floats  # [event]: that its entry is taken
    states: Floats  # [event, state]: over the bases before it


@dataclass(frozen=True, eq=False)
class Chain:
    event: Ints
    frame: Ints
    # The pairs of states in which a path may begin and end. On a circle, genes cross the origin.
    ends: tuple[tuple[int, int], ...] = ((0, 0),)

    def requiring(self, events: Ints) -> Self:
        """Allow only paths on which the ORFs that end at these events are genes."""
        event = self.event.copy()
        event[events] = NEEDED_END
        return replace(self, event=event)

    def posterior(self, entry_scores: Floats, state_scores: Floats) -> Posterior:
        """Sum over paths, given log weights: [event], -inf without an entry, and [event, state]."""
        move = self.event * 3 + self.frame
        weights = np.empty((len(move), len(EDGES)))
        taken_out = _edge_weights(move, entry_scores, state_scores, FREE, ENTERING, weights)
        codes = np.arange(len(move), dtype=np.uint32)
        passes = []
        for first, last in self.ends:
            try:
                passes.append(hmm.expected_counts(_graph(first, last), weights, codes))
            except hmm.NoPathError:
                if (first, last) == self.ends[-1] and not passes:
                    raise
        total = float(np.logaddexp.reduce([p.log_likelihood for p in passes]))
        edges = passes[0].counts
        if len(passes) > 1:
            edges = np.sum([p.counts * np.exp(p.log_likelihood - total) for p in passes], axis=0)
        taken = np.einsum("te,te->t", edges, ENTERING.take(move, axis=0))
        return Posterior(total + taken_out, taken, edges @ BY_SOURCE)


@cache
def _graph(first: int, last: int) -> hmm.Graph:
    return replace(GRAPH, initial=np.eye(8)[first], final=np.eye(8)[last])


@kernel("f8(i8[::1], f8[::1], f8[:, ::1], f8[:, ::1], f8[:, ::1], f8[:, ::1])")
def _edge_weights(
    move: Ints,
    entry_scores: Floats,
    state_scores: Floats,
    free: Floats,
    entering: Floats,
    weights: Floats,
) -> float:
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
                way = free[move[event], edge] + entering[move[event], edge] * entry
                weights[event, edge] = stay * way
    return taken_out
