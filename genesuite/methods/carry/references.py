"""Choosing an isolate's closest reference, and aligning the two."""

from collections.abc import Iterable
from functools import cached_property

import numpy as np

from genesuite.arrays import Bases, Ints
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence, other_strand
from genesuite.methods.carry.judging import Carried, carry
from genesuite.methods.carry.pairing import Pairing, Template, bases_of
from genesuite.signals.anchors import SEED_WORDS, Anchors, WordIndex, seed_words

MOST_CHAINED = 3  # references, of those that share most words with the isolate
LEAST_CHAIN = 60.0  # score; unrelated viruses seldom reach it, and their genes then fail anyway
RIVAL_SHARE = 0.5  # of the most shared words, below which a reference or strand is not tried
SAMPLED_WORDS = 5000  # of an isolate, which are enough to rank the references


class References:
    def __init__(self, annotations: Iterable[Annotation]) -> None:
        self.annotations = list(annotations)
        self._templates = [Template(own.sequence) for own in self.annotations]

    def prepared(self) -> "References":
        """With its index built, so that forked workers share it."""
        _ = self._index
        return self

    def carried_to(self, isolate: Sequence) -> Carried | None:
        """The genes of the closest reference; None if no reference is close."""
        closest = self.closest(isolate)
        return closest and carry(closest[0], isolate, closest[1])

    def closest(self, isolate: Sequence) -> tuple[Annotation, Pairing] | None:
        forward = bases_of(isolate)
        strands: dict[int, Bases] = {1: forward, -1: other_strand(forward)}
        words = {strand: seed_words(bases) for strand, bases in strands.items()}
        shared = np.concatenate([self._shared_words(own) for own in words.values()])
        chains: list[tuple[float, int, int, Anchors]] = []
        for choice in np.argsort(-shared, kind="stable")[:MOST_CHAINED].tolist():
            if chains and shared[choice] < RIVAL_SHARE * shared.max():
                break
            strand, number = (1, -1)[choice // len(self._templates)], choice % len(self._templates)
            template = self._templates[number]
            chain, score = template.chain(words[strand], template.circular or isolate.circular)
            chains.append((score, number, strand, chain))
        score, number, strand, chain = max(chains, key=lambda found: found[0])
        if score < LEAST_CHAIN:
            return None
        pairing = self._templates[number].pair(strands[strand], strand, isolate.circular, chain)
        return self.annotations[number], pairing

    def _shared_words(self, words: Ints) -> np.ndarray:
        """With each reference, beyond those that chance gives."""
        sample = words[:: len(words) // SAMPLED_WORDS + 1]
        shared = np.bincount(self._index.find(sample)[1], minlength=len(self._templates))
        return np.asarray(shared - len(sample) * self._sizes / SEED_WORDS)

    @cached_property
    def _sizes(self) -> Ints:
        return np.array([len(template.words) for template in self._templates])

    @cached_property
    def _index(self) -> WordIndex:
        words = [np.unique(template.words) for template in self._templates]
        owners = np.repeat(np.arange(len(words)), [len(own) for own in words])
        return WordIndex(np.concatenate(words), owners, most_copies=len(words))
