"""The fast parts of ssa-annotate's default method, against plain loops."""

import re
from dataclasses import replace

import numpy as np
import pytest

from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.methods import ssa
from genesuite.methods.ssa import features, signals
from genesuite.methods.ssa.backbone import Context, Seed, choose_backbone
from genesuite.methods.ssa.candidates import find_entries, find_orfs
from genesuite.methods.ssa.lattice import known_frames, lay_out
from genesuite.signals.strand import FrameSums, Strand
from tests.helpers import HIV, STANDARD, random_sequence


def strand_of(seed):
    sequence = random_sequence(seed, 1500 + seed, seed % 2 == 1, "AACCCGGGTT" * 9 + "N")
    return Strand(sequence, 1, STANDARD)


@pytest.mark.parametrize("size", [1, 2, 3, 50])
def test_frame_sums(size):
    values = np.random.default_rng(size).normal(size=size)
    spans = [(a, b) for a in range(size) for b in range(a, size + 3, 3)]
    assert FrameSums(values)(*np.array(spans).T) == pytest.approx(
        [values[a:b:3].sum() for a, b in spans]
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_orf_of_each_codon(seed):
    strand = strand_of(seed)
    orfs, positions = strand.orfs(30), np.arange(-5, len(strand.bases) + 5)
    assert (np.diff(orfs.end) > 0).all()
    spans = enumerate(zip(orfs.begin, orfs.end, strict=True))
    owner = {at: orf for orf, (begin, end) in spans for at in range(begin, end, 3)}
    assert orfs.containing(positions).tolist() == [owner.get(at, -1) for at in positions]


def test_the_best_of_all_stems():
    pairs = {"GC": 3, "CG": 3, "AT": 1.5, "TA": 1.5, "GT": 0.5, "TG": 0.5}

    def best(after):
        return max(
            sum(pairs.get(after[left + n] + after[right - n], -4) for n in range(rungs))
            for left in range(5, 10)
            for right in range(14, 90)
            for rungs in range(15)
            if not rungs or (right - rungs + 1) - (left + rungs - 1) > 3
        )

    strand, sites = strand_of(0), np.array([0, 77, 600, 1470, 1499])
    assert signals.stems_after(strand.bases, sites).tolist() == [
        (best(strand.letters[site + 1 :].ljust(90, "N")) - 12) / 5 for site in sites
    ]


@pytest.mark.parametrize("seed", range(4))
def test_features_of_whole_genes_and_their_starts(seed):
    strand, rng = strand_of(seed), np.random.default_rng(seed)
    orfs, size = find_orfs(strand), strand.size
    entries = find_entries(strand, orfs)
    seeds, depths = choose_backbone([Seed(1, 100, 700, 9.0), Seed(-1, 200, 902, 8.0)], [], strand)
    assert len(seeds) == 2
    depth, opposite, scores = depths[1], depths[-1][::-1], rng.normal(size=len(strand.bases))
    own_scores, augs = rng.normal(size=125), [m.start() for m in re.finditer("ATG", strand.letters)]
    context = Context(strand, seeds, 0.05, depth, depths[-1], scores, np.zeros(625), own_scores)
    found = features.entry_features(lay_out(strand, orfs, entries, np.zeros(size, int)), context)

    setting = np.select([depth >= 0, opposite >= 0], [depth % 3, 3 + opposite % 3])
    stop_rate, usual = [0.05], [0.0]
    for alike in (np.flatnonzero(setting[:size] == n) + strand.turn.start for n in range(1, 6)):
        stop_rate.append((strand.is_stop[alike].sum() + 5) / (len(alike) + 100))
        usual.append(scores[alike].sum() / ((~strand.is_stop[alike]).sum() + 20))
    for row, (orf, start) in enumerate(zip(entries.orf, entries.position, strict=True)):
        own = {name: column[row] for name, column in found.items()}
        codons = np.arange(start, orfs.end[orf], 3)
        protein = STANDARD.translate(strand.letters[start : orfs.end[orf]])
        helices = np.convolve([signals._HYDROPATHY.get(r, 0) for r in protein], [1] * 19, "valid")
        earlier = STANDARD.translate(strand.letters[orfs.begin[orf] : start]).count("M")
        expected = {
            "length": np.log(np.take(stop_rate, setting[codons]).sum() / 4),
            "coding": (scores[codons] - np.take(usual, setting[codons])).sum() / len(codons) ** 0.5,
            "nested": np.isin(setting[codons], [1, 2]).mean(),
            "antisense": (opposite[codons] >= 0).sum() / 100,
            "membrane": np.clip(helices.max() / 19, 1, 3) - 1.5,
            "signal_peptide": own["aug"] * (np.clip(helices[:20].max() / 19, 1, 3) - 1),
            "earlier_augs": own["aug"] * np.log1p(earlier),
            "augs_before": own["aug"] * np.log1p(sum(start - 200 <= at < start for at in augs)),
            "nested_own_codons": own["nested"]
            * own_scores[strand.codons[codons]].sum()
            / len(codons) ** 0.5,
        }
        assert {name: own[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize(
    "gene",
    [
        Gene(1, ((4, 20), (19, 31)), phase=1),
        Gene(1, ((2, 9), (15, 30))),
        Gene(1, ((30, 38), (41, 57)), phase=2),
    ],
)
def test_the_frames_of_a_known_gene(gene):
    frames = [0] * 40
    for read, position in enumerate(gene.positions(40)):
        frames[position] |= 1 << (position - read) % 3
    assert known_frames([gene], 40).tolist() == frames


def test_asking_for_genes_only_changes_no_gene():
    brief = ssa.annotate(HIV, genes_only=True)
    assert (brief.genes, brief.candidates) == (ssa.annotate(HIV).genes, ())


def test_the_shadow_of_a_gene_is_no_gene_with_or_without_candidates():
    """Codons that end in C leave the opposite frame open."""
    codons = [HIV.letters[at : at + 2] + "C" for at in range(2101, 5104, 3)]
    sequence = Sequence("s", "TAGCTAGCCACCATG" + "".join(codons) + "CATTAAGCTTA")
    shipped = ssa.model.shipped_model()
    eager = replace(shipped, weights={**shipped.weights, "antisense": 0, "minor_strand": 0})
    brief, full = (ssa.annotate(sequence, model=eager, genes_only=only) for only in (True, False))
    assert brief.genes == full.genes
    assert len({gene.strand for gene in full.genes}) == 1
    assert any(g.strand != full.genes[0].strand and g.probability > 0.5 for g in full.candidates)
