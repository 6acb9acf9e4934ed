"""The fast parts of ssa-annotate's default method, against plain loops."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pytest

from genesuite.genes.gene import Gene
from genesuite.genes.sequence import Sequence
from genesuite.hmm.weights import weigh
from genesuite.methods import ssa
from genesuite.methods.ssa import default, features, signals
from genesuite.methods.ssa.backbone import Context, Seed, choose_backbone
from genesuite.methods.ssa.candidates import Kind, find_entries, find_orfs
from genesuite.methods.ssa.lattice import known_frames, lay_out
from genesuite.methods.ssa.model import shipped_model
from genesuite.methods.ssa.products import splicing
from genesuite.methods.ssa.strand_calls import StrandCalls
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
    shipped = shipped_model()
    eager = replace(shipped, weights={**shipped.weights, "antisense": 0, "minor_strand": 0})
    brief, full = (ssa.annotate(sequence, model=eager, genes_only=only) for only in (True, False))
    assert brief.genes == full.genes
    assert len({gene.strand for gene in full.genes}) == 1
    assert any(g.strand != full.genes[0].strand and g.probability > 0.5 for g in full.candidates)


def strand_with_signals(seed):
    """Long frames, slippery sites and a gap."""
    letters = random_sequence(seed, 2400 + seed, letters="AACCCCGGGGTT").letters
    letters = "TTTAAACTTTTTTAAACATG".join(
        letters[at : at + 400] for at in range(0, len(letters), 400)
    )
    return Strand(
        Sequence("s", letters[:900] + "N" * 11 + letters[900:], seed % 2 == 1), 1, STANDARD
    )


@pytest.mark.parametrize("seed", range(8))
def test_entries_are_those_of_their_definitions(seed):
    strand = strand_with_signals(seed)
    orfs, size, letters = find_orfs(strand), strand.size, strand.letters
    heptamer = re.compile("(?=(AAA|CCC|GGG|TTT|GG[AT]|GTT|GAA|TCC)(AAA|TTT)[ACGT])")
    sites = {match.start() + 6 for match in heptamer.finditer(letters)}
    sites = {at for at in sites if at + 3 not in sites or letters[at + 3] == "G"}
    assert set(signals.slippery_sites(strand)) == sites
    well_open = {
        at % size
        for begin, end, uncut in zip(orfs.begin, orfs.end, orfs.open_begin, strict=True)
        for at in range(begin + 300 * (not uncut), end, 3)
    }
    expected = set()
    for orf, (begin, end) in enumerate(zip(orfs.begin, orfs.end, strict=True)):
        long = end - begin >= 300 and not orfs.open_begin[orf]
        for at in range(begin, end - 89, 3):
            ways = {
                Kind.AUG: letters[at : at + 3] == "ATG",
                Kind.EDGE: at == begin and orfs.open_begin[orf],
                Kind.SLIP: at in sites and (at + 1) % size in well_open,
                Kind.READTHROUGH: at == begin and long and (at - 3) % size in well_open,
                Kind.UNKNOWN: at == begin and long,
            }
            expected |= {(orf, at, kind) for kind, is_way in ways.items() if is_way}
    entries = find_entries(strand, orfs)
    assert list(zip(entries.orf, entries.position, entries.kind, strict=True)) == sorted(expected)


@pytest.mark.parametrize("seed", range(4))
def test_features_of_states_and_surroundings(seed):
    whole = strand_with_signals(seed)
    sequence = Sequence("s", whole.letters[: whole.size], whole.circular)
    for found in default.gather(sequence, STANDARD, (), shipped_model().codons):
        lattice, context, strand = found.lattice, found.context, found.lattice.strand
        own = context.own[strand.codons[strand.turn]]
        for step, (begin, end) in enumerate(itertools.pairwise(lattice.bounds)):
            by_frame = [sum(own[at] for at in range(begin, end) if at % 3 == f) for f in range(3)]
            assert found.state_features["own_codons"][step] == pytest.approx(
                [0, by_frame[0], by_frame[1], 0, by_frame[2], 0, 0, 0]
            )
            assert found.state_features["overlap"][step] * 100 == pytest.approx(
                [(end - begin) * (state.bit_count() > 1) for state in range(8)]
            )
        for row, (orf, start) in enumerate(
            zip(lattice.entries.orf, lattice.entries.position, strict=True)
        ):
            value = {name: column[row] for name, column in found.entry_features.items()}
            others = [
                s
                for s in context.backbone
                if (s.sign, s.end) != (strand.sign, lattice.orfs.end[orf])
            ]
            major = sorted(seed.sign for seed in others if seed.end - seed.start >= 600)
            beside = [seed.start for seed in others if seed.sign == strand.sign]
            leads = not strand.circular and start < min(beside, default=0)
            before = strand.letters[max(start - 110, 0) : max(start - 20, 0)]
            second = STANDARD.translate(strand.letters[start + 3 : start + 6])
            expected = {
                "nested_by_small_genes": value["nested"] * np.log1p(len(others) - len(major)),
                "nested_in_ambisense_pair": value["nested"]
                * (major == [-1, 1] and len(others) == 2),
                "in_leader": (1 - value["nested"]) * leads,
                "after_tata": value["aug"] * bool(re.search("TATA[AT]A", before)),
                "bulky_second": value["aug"] * (second in "FLIVWYCM"),
            }
            assert {name: value[name] for name in expected} == pytest.approx(expected)


@pytest.mark.parametrize("circular", [False, True])
def test_a_spliced_proposal_is_described_by_its_own_bases(circular):
    sequence, model = Sequence("s", HIV.letters[5000:9000], circular), shipped_model()
    calls = StrandCalls(default.gather(sequence, STANDARD, (), model.codons)[0], [], model)
    found, letters = splicing.propose(calls), calls.strand.letters
    assert found.features.weigh(model.products["intron"]) == pytest.approx(
        weigh(found.features, model.products["intron"])
    )
    columns = dict(found.features)
    for row, (start, donor, acceptor) in enumerate(
        zip(found.start, found.leave, found.resume, strict=True)
    ):
        intron, near = letters[donor:acceptor], letters[acceptor - 20 : acceptor - 3]
        weak = [(text.count("A") + text.count("T")) / len(text) for text in (intron, letters)]
        expected = {
            "branch_point": float(
                bool(re.search("CT[^T]A", letters[acceptor - 45 : acceptor - 15]))
            ),
            "earlier_ag": float("AG" in near),
            "g_in_tract": near.count("G") / 2 - 1,
            "intron_at": 10 * (weak[0] - weak[1]),
            "first_length": np.log((donor - start) / 100),
            "weaker_site": min(columns["donor"][row], columns["acceptor"][row]),
        }
        assert {name: columns[name][row] for name in expected} == pytest.approx(expected, abs=0.002)
