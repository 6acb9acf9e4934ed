"""Words of a few bases: counting them in each state, and the Markov chains that they give."""

from functools import cache

import numpy as np

from genesuite.arrays import Bases, Bools, Codes, Floats, Ints
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import N
from genesuite.hmm.jit import kernel
from genesuite.intervals import Part

SHORT_WORD = 3  # bases; words up to this length are common enough to be trusted at once
SHORT_STRENGTH = 4  # counts at which their contexts are trusted as much as the next shorter
SETTLING_STEPS = 600  # after which a chain has forgotten how it began


@kernel("void(u1[::1], i8, u4[::1])")
def fill_words(bases: Bases, length: int, codes: Codes) -> None:
    unknown = 1 << 2 * length
    word = known = 0
    for t in range(len(bases)):
        known = 0 if bases[t] == N else known + 1
        word = (word << 2 | bases[t] & 3) & (unknown - 1)
        codes[t] = word if known >= length else unknown


def words(bases: Bases, length: int) -> Codes:
    """The word that ends at each position, in base 4; 4**length if it is not wholly known."""
    codes = np.empty(len(bases), dtype=np.uint32)
    fill_words(np.require(bases, requirements=("C", "W")), length, codes)
    return codes


def add_words(counts: Floats, bases: Bases, states: Ints) -> None:
    """Add to counts[state, word], by the state of each word's last base."""
    _add_words(counts, words(bases, counts.shape[1].bit_length() // 2), states)


@kernel("void(f8[:, ::1], u4[::1], i8[::1])")
def _add_words(counts: Floats, codes: Codes, states: Ints) -> None:
    for t in range(len(codes)):
        if codes[t] < counts.shape[1]:
            counts[states[t], codes[t]] += 1


def conditional(counts: Floats) -> Floats:
    """[..., word]: the probability of each word's last base, given the others."""
    table = counts.reshape(*counts.shape[:-1], -1, 4)
    result: Floats = (table / table.sum(axis=-1, keepdims=True)).reshape(counts.shape)
    return result


def shortened(counts: Floats, length: int) -> Floats:
    """Counts of the words' last bases only."""
    result: Floats = counts.reshape(*counts.shape[:-1], -1, 4**length).sum(axis=-2)
    return result


def interpolated(counts: Floats, strength: float) -> Floats:
    """A chain that follows the next lower order until a context has `strength` counts."""
    chain = np.full((*counts.shape[:-1], 1), 0.25)
    while chain.shape[-1] < counts.shape[-1]:
        length = chain.shape[-1].bit_length() // 2 + 1
        prior = (strength if length > SHORT_WORD else SHORT_STRENGTH) * np.tile(chain, 4)
        chain = conditional(shortened(counts, length) + prior)
    return chain


def cycle_frequencies(chains: Floats, length: int) -> Floats:
    """[chain, word]: how often each word ends in each chain, when they emit in turn for ever."""
    size = max(4**length, chains.shape[1])
    chains = np.tile(chains, size // chains.shape[1])
    result = np.full(chains.shape, 1 / size)
    for step in range(SETTLING_STEPS):
        turn = step % len(chains)
        contexts = result[turn - 1].reshape(4, -1).sum(axis=0)
        result[turn] = np.repeat(contexts, 4) * chains[turn]
    return shortened(result, length)


def mirror(length: int) -> Ints:
    """For each word, its reverse complement."""
    return np.arange(4**length)[::-1].reshape((4,) * length).T.ravel()


@cache
def stop_words(table: int) -> Bools:
    return genetic_code(table).is_stop.reshape(5, 5, 5)[:4, :4, :4].ravel()


def codon_positions(size: int, parts: tuple[Part, ...]) -> Ints:
    """Each base's place in its codon along a spliced CDS, or -1."""
    places, read = np.full(size, -1), 0
    for start, end in parts:
        places[start:end] = np.arange(read, read + end - start) % 3
        read += end - start
    return places
