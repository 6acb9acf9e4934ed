import json

import numpy as np
import pytest

from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence
from genesuite.methods.evaluate import compare, scores
from tests.helpers import DATA, STANDARD


def score(reference, predicted, size=100):
    sequence = Sequence("s", "N" * size)
    return scores(
        [compare(*(Annotation(sequence, STANDARD, tuple(g)) for g in (reference, predicted)))]
    )


def gene(start, end, strand=1, **details):
    return Gene(strand, ((start, end),), **details)


def test_a_worked_example():
    # Two genes overlap by 11 bases. One is found with a late start, and one call is antisense.
    found = score([gene(0, 30), gene(19, 49)], [gene(6, 30), gene(60, 90, -1)])
    assert found["nt_sensitivity"] == 24 / 60
    assert found["nt_precision"] == 24 / 54
    assert found["nt_specificity"] == 1
    assert found["overlap_sensitivity"] == 0.5
    assert (found["multi_recall"], found["multi_precision"], found["multi_f1"]) == (0, None, 0)
    assert (found["stop_f1"], found["exact_f1"]) == (0.5, 0)


def test_the_wrong_frame_earns_nothing():
    found = score([gene(0, 30)], [gene(1, 31)])
    assert (found["nt_sensitivity"], found["nt_specificity"]) == (0, 240 / 270)


def test_isoforms_partial_starts_and_slippery_sites():
    assert score([gene(0, 30), gene(9, 30)], [gene(9, 30)])["exact_f1"] == 1
    assert score([gene(0, 30)], [gene(0, 30), gene(9, 30)])["exact_precision"] == 0.5
    assert score([gene(0, 30, partial_start=True)], [gene(9, 30)])["exact_f1"] == 1
    assert score([Gene(1, ((0, 12), (11, 32)))], [Gene(1, ((0, 15), (14, 32)))])["exact_f1"] == 1


@pytest.mark.parametrize("seed", range(20))
def test_slot_measures_agree_with_sets(seed):
    rng = np.random.default_rng(seed)
    genes = [gene(s, s + 30, rng.choice([1, 1, -1])) for s in rng.integers(70, size=9)]
    reference, predicted = genes[:6], genes[3:]

    def slots(genes):
        return {(g.strand, g.left % 3, i) for g in genes for i in range(g.left, g.right)}

    known, called = slots(reference), slots(predicted)
    every = {(g.strand, frame, i) for g in reference for frame in range(3) for i in range(100)}
    multi = [here for i in range(100) if len(here := {s for s in known if s[2] == i}) > 1]
    found = score(reference, predicted)
    assert found["nt_sensitivity"] == len(known & called) / len(known)
    assert found["nt_specificity"] == len(every - known - called) / len(every - known)
    assert found["multi_recall"] == sum(here <= called for here in multi) / len(multi)


@pytest.mark.parametrize("genome", [[], ["--genome", DATA / "hiv1.fa"]])
def test_the_command_scores_each_prediction(run, tmp_path, genome):
    files = DATA / "hiv1.gff3", DATA / "hiv1_known.gff3"
    done = run("main", "evaluate", files[0], *files, *genome, "--summary", tmp_path / "s")
    header, *rows = (line.split("\t") for line in done.out.splitlines())
    assert [row[header.index("stop_recall")] for row in rows] == ["1.0000", "0.7143"]
    assert json.loads((tmp_path / "s").read_text())["scores"][1]["stop_recall"] == 5 / 7


def test_the_four_classes_of_krogh():
    reference = [gene(at, at + 300) for at in range(0, 2400, 400)]
    late, later, wrong_frame = gene(430, 700), gene(833, 1100), gene(1441, 1531)
    barely, antisense = gene(1841, 1931), gene(2000, 2300, -1)
    found = score(reference, [reference[0], late, later, wrong_frame, barely, antisense], size=2400)
    classes = "exact", "near_start", "overlap", "missed"
    assert [round(6 * found[f"krogh_{name}"]) for name in classes] == [1, 1, 1, 3]
    found = score(reference[3:4], [gene(1440, 1530)], size=2400)
    assert found["krogh_overlap"] == 1


@pytest.mark.parametrize("seed", range(40))
def test_slots_follow_phases_introns_and_the_origin(seed):
    rng, size = np.random.default_rng(seed), 40 + seed % 3

    def spliced():
        strand = int(rng.choice([1, -1]))
        edges = (rng.integers(size - 9) + rng.integers(1, 10, size=4).cumsum()).tolist()
        return Gene(strand, (tuple(edges[:2]), tuple(edges[2:]))[::strand], phase=seed % 3)

    def slots(genes):
        return {(g.strand, n % 3, at) for g in genes for n, at in enumerate(g.positions(size))}

    reference, predicted = ([spliced() for _ in range(6)] for _ in range(2))
    known, called, found = slots(reference), slots(predicted), score(reference, predicted, size)
    assert found["nt_sensitivity"] == len(known & called) / len(known)
    assert found["nt_precision"] == len(known & called) / len(called)
