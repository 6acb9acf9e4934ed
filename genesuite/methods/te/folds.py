"""Folds that keep related sequences together, so that none is tested on its near copy."""

import re
from collections import Counter

import numpy as np

from genesuite.arrays import Bases, Codes, Ints
from genesuite.genes.sequence import other_strand
from genesuite.methods.te.examples import Example, labels_of
from genesuite.methods.te.structure import SCRAMBLE
from genesuite.methods.te.taxonomy import GENE, LABELS
from genesuite.methods.te.words import words

WORD = 15  # bases
SAMPLING = 4  # one word in so many is compared
SHARED = 8  # sampled words that relatives have in common
# Nested insertions can chain most of a library together, which would leave nothing to train on.
GROUP_SHARE = 1 / 8  # of the families may be in one group
SMALL_GROUP = 4  # families, which may always be
_PART = re.compile(r"[-_](LTR|I|INT)$", re.IGNORECASE)  # of one element that a library splits


def groups(examples: list[Example]) -> Ints:
    """From the longest down, each joins the group with which it shares most words."""
    result = np.zeros(len(examples), dtype=np.int64)
    samples = [_sample(e.spliced() if e.exons else e.bases) for e in examples]
    distinct, numbers = np.unique(np.concatenate(samples), return_inverse=True)
    cuts = np.cumsum([0, *map(len, samples)])
    by_word = np.full(len(distinct), -1)  # the first group that had it
    by_name: dict[str, int] = {}
    sizes: Counter[int] = Counter()
    largest = max(SMALL_GROUP, int(GROUP_SHARE * sum(e.label != GENE for e in examples)))
    for n in sorted(range(len(examples)), key=lambda n: -len(examples[n].bases)):
        example, sample = examples[n], numbers[cuts[n] : cuts[n + 1]]
        owners = by_word[sample]
        [(group, shared)] = Counter(owners[owners >= 0].tolist()).most_common(1) or [(n, 0)]
        if shared < SHARED or sizes[group] >= largest:
            group = n
        if example.label != GENE and _PART.search(example.name):
            group = by_name.setdefault(_PART.sub("", example.name), group)
        result[n] = group
        sizes[group] += 1
        by_word[sample[owners < 0]] = group
    return result


def _sample(bases: Bases) -> Codes:
    either = np.minimum(
        words(bases, WORD)[WORD - 1 :], words(other_strand(bases), WORD)[: WORD - 2 : -1]
    )
    kept = either[(either < 4**WORD) & (either * np.uint32(SCRAMBLE) < 2**32 // SAMPLING)]
    return np.unique(kept)


def k_folds(examples: list[Example], k: int, seed: int) -> Ints:
    """Each group, the largest first, goes to the fold that has least of its class."""
    group_of, labels = groups(examples), labels_of(examples)
    members = np.zeros((len(examples), len(LABELS)), dtype=np.int64)
    np.add.at(members, (group_of, labels), 1)
    shuffled = np.random.default_rng(seed).permutation(np.unique(group_of))
    filled, fold_of = (
        np.zeros((k, len(LABELS)), dtype=np.int64),
        np.zeros(len(examples), dtype=np.int64),
    )
    for group in sorted(shuffled, key=lambda group: -members[group].sum()):
        fold_of[group] = filled[:, members[group].argmax()].argmin()
        filled[fold_of[group]] += members[group]
    return fold_of[group_of]


def jackknife(examples: list[Example], seed: int) -> Ints:
    """As in the paper: the genes are split in two, and each transposon is left out alone."""
    is_gene = labels_of(examples) == GENE
    result: Ints = 1 + np.cumsum(~is_gene)
    result[is_gene] = np.random.default_rng(seed).permutation(int(is_gene.sum())) % 2
    return result
