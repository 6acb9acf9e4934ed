"""The default method's kernels against slow code."""

import itertools
import re

import numpy as np
import pytest

from genesuite.finder import coding, motifs, starts
from genesuite.finder.assembly import CODONS, EDGE, START_CODONS, Assembly
from genesuite.finder.entries import NO_COVER, SLACK_PER_BASE, Limits, find_entries
from genesuite.finder.links import NO_LINKS
from genesuite.finder.parameters import shipped_parameters
from genesuite.finder.windows import AFTER, BEFORE, context_scores, count_context, windows_at
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.methods.ecoli import indels
from genesuite.methods.ecoli import rates as error_rates
from tests.helpers import random_sequence

STOPS = "TAA", "TAG", "TGA"
NUMBER = {codon: number for number, codon in enumerate(CODONS)}


def small_assembly(seed, length=600):
    """Two contigs, one with a gap. Also returns the array as text, with - for a break."""
    first = random_sequence(seed, length, letters="AACCCGGGTT" * 10 + "N").letters
    second = random_sequence(seed + 100, 90).letters
    contigs = [Sequence("a", first), Sequence("b", second + "N" * 40 + second)]
    assembly = Assembly(contigs, genetic_code(11))
    return assembly, "".join("ACGTN-"[base] for base in assembly.bases)


def scored(assembly, seed, mean=0.0):
    table = np.random.default_rng(seed).normal(mean, 1, size=(64, 64))
    scores = np.empty(len(assembly.bases), dtype=np.float32)
    levels = np.zeros(len(scores), dtype=np.uint8)
    coding.scores_to_stop(assembly, coding.padded(table), levels, scores)
    return table, scores


def slow_score(text, at, table):
    """From the codon at this position up to the next stop or break."""
    total = 0
    while (codon := text[at : at + 3]) not in STOPS and "-" not in codon:
        if codon in NUMBER and text[at - 3 : at] in NUMBER:
            total += table[NUMBER[text[at - 3 : at]], NUMBER[codon]]
        at += 3
    return total


@pytest.mark.parametrize("seed", range(10))
def test_orfs_and_their_starts(seed):
    assembly, text = small_assembly(seed)
    assert text[assembly.half :].replace("-", "N") == reverse_complement(
        text[: assembly.half].replace("-", "N")
    )
    expected = []
    for frame in range(3):
        ends = [i for i in range(frame, len(text) - 2, 3) if re.match("TA[AG]|TGA|.?.?-", text[i:])]
        for before, stop in itertools.pairwise(ends):
            codons = ((i, text[i : i + 3]) for i in range(before + 3, stop, 3))
            found = [(before + 3, EDGE)] * ("-" in text[before : before + 3])
            found += [(i, START_CODONS.index(c)) for i, c in codons if c in START_CODONS]
            expected += [(before + 3, stop, found)] * (stop - before - 3 >= 12)
    orfs = assembly.orfs
    every_start = list(zip(orfs.start, orfs.start_kind, strict=True))
    own = (every_start[a:b] for a, b in itertools.pairwise(orfs.first_start))
    assert list(zip(orfs.begin, orfs.stop, own, strict=True)) == expected
    assert orfs.is_open.tolist() == ["-" in text[stop : stop + 3] for stop in orfs.stop]


@pytest.mark.parametrize("apart", [False, True])
def test_gc_levels_are_those_of_the_blocks_around(apart):
    contigs = [
        Sequence(name, random_sequence(size, size, letters).letters)
        for name, size, letters in [("a", 900, "ACGTGC"), ("b", 70, "AT"), ("c", 500, "ACGTATN")]
    ]
    assembly = Assembly(contigs, genetic_code(11), apart)
    levels = coding.local_gc_levels(assembly)
    for offset, size in zip(assembly.offsets, assembly.sizes, strict=True):
        for block in range(offset // 64, (offset + size) // 64):
            low, high = max(64 * (block - 5), 0), 64 * (block + 6)
            if apart:
                low, high = max(low, offset), min(high, offset + size)
            counts = np.bincount(assembly.bases[low:high], minlength=4)[:4]
            gc = (counts[1] + counts[2] + 1) / (counts.sum() + 2)
            assert levels[block] == abs(coding.GC_LEVELS - gc).argmin()


@pytest.mark.parametrize("seed", range(5))
def test_contexts_are_counted_and_scored_pair_by_pair(seed):
    assembly, text = small_assembly(seed)
    rng, chosen = np.random.default_rng(seed), assembly.orfs.start
    table, weights = rng.normal(size=(BEFORE + AFTER, 4, 4)), rng.uniform(0.1, 1, len(chosen))
    counts, before = np.zeros(table.shape), np.zeros(len(chosen))
    for n, start in enumerate(chosen):
        left, right = text[:start].rpartition("-")[2], text[start:].partition("-")[0]
        window = left[-BEFORE - 1 :].rjust(BEFORE + 1, "N") + right[:AFTER]
        for position, pair in enumerate(itertools.pairwise(map("ACGT".find, window))):
            if min(pair) >= 0:
                counts[position][pair] += weights[n]
                before[n] += table[position][pair] * (position < BEFORE)
    windows = windows_at(assembly, chosen)
    assert count_context(windows, weights) == pytest.approx(counts)
    assert context_scores(windows, table, 0, BEFORE) == pytest.approx(before)


@pytest.mark.parametrize("seed", range(10))
def test_a_start_is_tried_if_it_scores_enough_and_not_far_below_another(seed):
    assembly, text = small_assembly(seed, length=3000)
    own, generic = scored(assembly, seed, mean=0.1)[1], scored(assembly, seed + 50)[1]
    limits, orfs, expected = Limits(30, 2, 1.5, slack_if_cut=1), assembly.orfs, []
    for orf, stop in enumerate(orfs.stop):
        every = orfs.start[orfs.first_start[orf] : orfs.first_start[orf + 1]]
        is_open = "-" in text[stop : stop + 3]
        tried = [at for at in every if stop + 3 * (not is_open) - at >= limits.min_bases]
        scores = [max(own[at + 3], generic[at + 3]) for at in tried]
        needed = limits.min_score - (is_open or "-" in text[orfs.begin[orf] - 3 : orfs.begin[orf]])
        expected += [
            (orf, at, n)
            for n, (at, score) in enumerate(zip(tried, scores, strict=True))
            if score > needed - (stop - at - 3) * SLACK_PER_BASE
            and score > max(scores[: n + 1]) - limits.max_drop
            and score > max(scores) - 2 * limits.max_drop
        ]
    found = find_entries(assembly, own, generic, NO_COVER, NO_LINKS, limits)
    assert list(zip(found.orf, found.begin, found.earlier, strict=True)) == expected
    assert found.own_score == pytest.approx(own[found.begin + 3 * (found.kind != EDGE)])


def test_runs_of_equal_bases_are_counted_by_their_length():
    letters = random_sequence(0, 2000, letters="AAAAAAACGT").letters
    assembly = Assembly([Sequence("s", "C" * 4 + letters)], genetic_code(11))
    begin = assembly.offsets + 4
    whole = coding.Cores(np.zeros(1, dtype=int), np.array([99.0]), begin, begin + 2000)
    lengths = [min(len(run[0]), 8) for run in re.finditer(r"(.)\1*", letters)]
    assert letters[0] != "C"
    found = error_rates.runs_in_genes(assembly, whole)
    assert found.round().tolist() == np.bincount(lengths)[1:].tolist()


@pytest.mark.parametrize("seed", range(10))
def test_coding_scores_and_the_best_stretch_of_each_orf(seed):
    assembly, text = small_assembly(seed)
    table, scores = scored(assembly, seed)
    slow = [slow_score(text, at, table) for at in range(3, len(text) - 3)]
    assert scores[3:-3] == pytest.approx(slow, abs=1e-4)
    cores = coding.find_cores(assembly, scores, 0)
    for orf, score, first, last in zip(cores.orf, cores.score, cores.begin, cores.end, strict=True):
        along = scores[assembly.orfs.begin[orf] : assembly.orfs.stop[orf] + 1 : 3]
        assert score == pytest.approx(np.triu(along[:, None] - along).max(), abs=1e-4)
        assert score == pytest.approx(scores[first] - scores[last], abs=1e-4)


@pytest.mark.parametrize("seed", range(10))
def test_a_link_weighs_each_way_of_mending_the_sequence(seed):
    assembly, text = small_assembly(seed, length=1500)
    table, scores = scored(assembly, seed, mean=0.3)
    rates = np.random.default_rng(seed).uniform(0.01, 0.1, size=(2, 8))
    links = indels.find_links(
        assembly, scores, table, coding.find_cores(assembly, scores, 0), rates, 0
    )
    assert len(links) > 3
    for link in range(len(links)):
        begin, stop = (
            assembly.orfs.begin[links.source[link]],
            assembly.orfs.stop[links.target[link]],
        )
        if "N" in text[begin - 3 : stop]:
            continue
        kind, weights = int(links.kind[link]), {}
        for run in re.finditer(r"([ACGT])\1*", text[: stop + 3]):
            if (site := run.end() - 1) < begin:
                continue
            mended = text[:site] + text[site] * 2 * (kind == indels.DELETION) + text[site + 1 :]
            end = stop + (1 if kind == indels.DELETION else -1)
            codons = [mended[i : i + 3] for i in range(begin, end, 3)]
            if site < end and not any(c in STOPS or "-" in c for c in codons):
                weight = np.exp(indels.TRUST * slow_score(mended, begin, table))
                weights[site] = weight * rates[kind, min(len(run[0]), 8) - 1]
        if len(weights) < 2:
            continue
        assert weights[links.site[link]] == pytest.approx(max(weights.values()), rel=1e-3)
        frames = range(begin, stop, 3)
        gains = [
            scores[at + 2 + 2 * kind] - scores[at]
            for at in frames
            if in_both(assembly, links, link, at)
        ]
        whole = np.exp(indels.TRUST * (scores[begin] + max(gains)))
        assert links.weighted(rates)[link].sum() * whole == pytest.approx(
            sum(weights.values()), rel=0.02
        )


def in_both(assembly, links, link, at):
    orfs, after = assembly.orfs, at + 2 + 2 * links.kind[link]
    source, target = links.source[link], links.target[link]
    return at <= orfs.stop[source] and orfs.begin[target] <= after <= orfs.stop[target]


@pytest.mark.parametrize("bias", [1, 3])
def test_indel_rates_are_recovered_from_counts(bias):
    runs = 3e6 * 0.27 ** np.arange(8)
    true = error_rates.rates_of(1e-3, bias, runs) * [[1.4], [0.6]]
    events = np.random.default_rng(0).poisson(true * runs)
    assert error_rates.estimate_rates(events, runs)[:, :6] == pytest.approx(true[:, :6], rel=0.25)


def test_start_scores_are_sums_over_motifs_and_places():
    assembly, text = small_assembly(0)
    model, orfs = shipped_parameters().starts, assembly.orfs
    chosen, kinds = (x[orfs.start_kind < EDGE].astype(int) for x in (orfs.start, orfs.start_kind))
    found = starts.score_starts(model, windows_at(assembly, chosen), kinds)
    for start, kind, motif in zip(chosen, kinds, found["motif"], strict=True):
        leader = ("N" * 50 + text[:start].rpartition("-")[2])[::-1]
        total = model.classes[-1] * model.codons[-1, kind]
        for m, place in itertools.product(range(3), range(motifs.PLACES)):
            word = leader[motifs.NEAREST[m] + place :][: motifs.WIDTH + 1][::-1]
            weight = model.classes[m] * model.codons[m, kind] * model.distances[m, place]
            for column, pair in enumerate(itertools.pairwise(map("ACGT".find, word))):
                weight *= (
                    model.motifs[m, column][pair] / model.leader[pair] if min(pair) >= 0 else 1
                )
            total += weight
        assert motif == pytest.approx(np.log(total / (model.classes @ model.codons[:, kind])))


def test_em_learns_a_planted_motif_and_its_distance():
    rng = np.random.default_rng(0)
    leaders = ["".join(rng.choice(list("ACGT"), 80)) for _ in range(600)]
    genes = [x[:36] + "GGTGAT" + x[42:50] + "ATG" + x[50:] for x in leaders]
    assembly = Assembly([Sequence("s", "".join(genes))], genetic_code(11))
    pairs = windows_at(assembly, assembly.offsets[0] + 50 + 83 * np.arange(600))
    shipped = shipped_parameters().starts
    model = starts.train_motifs(shipped, shipped, pairs, np.zeros(600, dtype=int), np.ones(600), 10)
    assert model.classes[:2].sum() > 0.9
    assert model.distances[model.classes.argmax()].max() > 0.8
