"""The measures of McCauley & Hein (2006, section 2.4).

Their unit is a slot: one base in one reading frame of one strand. So a base that codes in two
frames counts twice, and a call in the wrong frame earns nothing.
"""

import numpy as np

from genesuite.arrays import Bases, Bools, Ints
from genesuite.genes.gene import Annotation
from genesuite.intervals import columns

N_SLOTS = 6
FORWARD_SLOTS, REVERSE_SLOTS = 0b000111, 0b111000


def slot_counts(reference: Annotation, predicted: Annotation) -> dict[str, int]:
    """Slots change only where a part begins or ends, so the stretches between are counted whole."""
    parts = _parts(reference), _parts(predicted)
    edges = np.unique(
        np.concatenate([[0, len(reference.sequence)], *(own[:2].ravel() for own in parts)])
    )
    known, called = (_filled_slots(edges, *own) for own in parts)
    # As in the paper, specificity leaves out a strand on which the reference has no gene.
    strands = sum(side for side in (FORWARD_SLOTS, REVERSE_SLOTS) if (known & side).any())
    empty = ~known & np.uint8(strands)
    multi, multi_called = np.bitwise_count(known) > 1, np.bitwise_count(called) > 1
    masks: dict[str, Bases | Bools] = {
        "slots": known,
        "slots_called": called,
        "slots_right": known & called,
        "empty": empty,
        "empty_right": empty & ~called,
        "multi": multi,
        "multi_found": multi & (known & ~called == 0),
        "multi_called": multi_called,
        "multi_right": multi_called & (called & ~known == 0),
    }
    for name in "slots", "slots_right", "empty", "empty_right":
        masks[f"overlap_{name}"] = masks[name] * multi
    bases = np.diff(edges)
    return {name: int(np.bitwise_count(mask) @ bases) for name, mask in masks.items()}


def _parts(annotation: Annotation) -> Ints:
    """[start, end or slot; part] of all CDS, from their first whole codons, cut at the origin."""
    rows, size = [], len(annotation.sequence)
    for gene in annotation.genes:
        read = -gene.phase  # bases, from the first whole codon
        for start, end in gene.parts:
            rows.append((start, end, gene.strand, read))
            read += end - start
    start, end, strand, before = columns(rows, 4)
    forward, skipped = strand > 0, np.clip(-before, 0, end - start)
    codon_edge = np.where(forward, start - before, end + before)
    start, end = start + skipped * forward, end - skipped * ~forward
    turns = np.array([[0], [size]])  # each part is taken in the first turn and in the second
    slot = np.where(forward, 0, 3) + (codon_edge - turns) % 3
    parts = np.array([(start - turns).clip(0), (end - turns).clip(max=size), slot]).reshape(3, -1)
    return parts[:, parts[0] < parts[1]]


def _filled_slots(edges: Ints, starts: Ints, ends: Ints, slots: Ints) -> Bases:
    """For each stretch between two edges, a bit for each slot that a part fills."""
    changes = np.zeros((len(edges), N_SLOTS), dtype=np.int64)
    np.add.at(changes, (edges.searchsorted(starts), slots), 1)
    np.add.at(changes, (edges.searchsorted(ends), slots), -1)
    return np.packbits(changes.cumsum(axis=0)[:-1] > 0, axis=1, bitorder="little").ravel()
