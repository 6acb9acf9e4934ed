import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from genesuite.errors import InputError, InputWarning
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Signal, Structure
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.methods import evigan
from genesuite.methods.evigan import paper, regions
from genesuite.methods.evigan.checking import check
from genesuite.methods.evigan.support import supports
from tests import eukaryote as sim
from tests.helpers import STANDARD

GENOME, TRUE = sim.genome(1)
FINDERS = [
    sim.finder(name, GENOME, TRUE, wrong)
    for name, wrong in {"good": 0.1, "fair": 0.3, "weak": 0.5, "poor": 0.9}.items()
]
READS = sim.source("reads", [], ev.TRANSCRIPT, sim.introns(TRUE))
METHODS = "default", "paper", "vote"


def combine(sources, genome=GENOME, transcripts=1, **options):
    model = evigan.train([genome], sources, **options)
    return evigan.combine([genome], sources, model, transcripts=transcripts)


def right(chains):
    return len(set(chains) & set(TRUE))


def with_more(rng, letters):
    """The genome with these letters after it, and where they begin."""
    return replace(GENOME, letters=GENOME.letters + letters + sim.dna(rng, 12000)), len(GENOME)


def test_the_consensus_beats_its_best_source():
    assert right(sim.called(combine([*FINDERS, READS]))) > right(FINDERS[0].chains["chr"])


def test_quality_ranks_the_finders():
    good, fair, weak, poor = (s.quality for s in evigan.train([GENOME], FINDERS).sources)
    assert good > fair > weak > poor
    good, fair, weak, poor = (
        s.quality for s in evigan.train([GENOME], FINDERS, method="paper").sources
    )
    assert min(good, fair) > weak > poor


def test_copies_of_the_worst_source_count_once_but_mislead_the_paper():
    copies = [*FINDERS, *(replace(FINDERS[-1], name=f"copy{n}") for n in range(5))]
    assert sim.called(combine(copies)) == sim.called(combine(FINDERS))
    assert evigan.train([GENOME], copies).decoder.ratings.share[3:].sum() <= 1
    before, after = (right(sim.called(combine(own, method="paper"))) for own in (FINDERS, copies))
    assert after < before - 10


def test_a_prior_weight_sways_the_result_and_zero_leaves_a_source_out():
    pair = FINDERS[0], FINDERS[3]
    plain = right(sim.called(combine(list(pair))))
    assert right(sim.called(combine([pair[0], replace(pair[1], weight=100)]))) < plain
    without = combine([pair[0], replace(pair[1], weight=0)])
    assert without.annotations[0].genes == combine([pair[0]]).annotations[0].genes
    assert without.counts["poor"]["set_aside"] == len(TRUE)


def test_em_raises_the_likelihood():
    kinds = [source.kind for source in FINDERS]
    sample = [check(sim.batch([GENOME], FINDERS), kinds, STANDARD)]
    history = paper.train(sample, kinds, seed=0)[2]
    assert len(history) > 2
    assert np.diff(history[:-1]).min() > 0


def test_top_k_equals_a_run_on_the_best_sources():
    found, alone = combine(FINDERS, method="paper", top=2), combine(FINDERS[:2], method="paper")
    assert found.annotations[0].genes == alone.annotations[0].genes


def test_n_best_models_have_falling_posteriors_that_sum_to_at_most_one():
    loci = [locus for _, _, locus in combine(FINDERS, method="paper", transcripts=5).loci]
    assert max(len(locus.transcripts) for locus in loci) > 2
    for locus in loci:
        chances = [gene.probability for gene in locus.transcripts]
        assert chances[0] == max(chances)
        assert 0 < sum(chances) <= 1 + 1e-9


def test_the_vote_follows_the_majority():
    poor = [replace(FINDERS[3], name=name) for name in "ab"]
    assert sim.called(combine([FINDERS[0], *poor], method="vote")) == poor[0].chains["chr"]


@pytest.mark.parametrize("method", METHODS)
def test_the_other_strand_gives_the_mirror_image(method):
    sources = [sim.source("a", TRUE), sim.source("b", TRUE), sim.source("c", TRUE[::2])]
    flipped = [
        sim.source(
            s.name,
            [
                sim.placed(c.blocks, 0, -1, len(GENOME))._replace(strand=-c.strand)
                for c in s.chains["chr"]
            ],
        )
        for s in sources
    ]
    back = combine(flipped, GENOME.reverse_complement(), method=method).annotations[0].genes
    genes = combine(sources, method=method).annotations[0].genes
    assert len(genes) >= len(TRUE) / 2
    assert {g.mirrored(len(GENOME)).parts for g in back} == {g.parts for g in genes}


@pytest.mark.parametrize("strand", [1, -1])
def test_a_gene_within_an_intron_is_kept(strand):
    rng = random.Random(3)
    inner, inner_blocks = sim.spliced_gene(rng, 2, 400)
    letters = "CC" * 50 + "TAA" + inner + "CC" * 50
    host, blocks = sim.spliced_gene(
        rng, 4, 600, letters if strand > 0 else reverse_complement(letters)
    )
    genome, at = with_more(rng, "TAA" + host)
    outer = sim.placed(blocks, at + 3)
    shift = genome.letters.index(inner if strand > 0 else reverse_complement(inner))
    nested = sim.placed(inner_blocks, shift, strand, len(inner))
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns([*TRUE, outer, nested]))
    sources = [sim.source("a", [*TRUE, outer]), sim.source("b", [*TRUE, outer, nested]), reads]
    found = combine(sources, genome)
    genes = dict(zip(sim.called(found), found.annotations[0].genes, strict=True))
    assert outer in genes
    assert genes[nested].probability > 0.95  # its host is no rival


def test_a_gene_from_one_source_needs_outside_support():
    lone = next(chain for chain in TRUE if len(chain.blocks) == 4)
    others = [
        replace(
            f,
            chains={
                "chr": [
                    c
                    for c in f.chains["chr"]
                    if c.blocks[1:3] != lone.blocks[1:3]
                    and not c.blocks[0][0] <= lone.blocks[-1][1] <= c.blocks[-1][1] + 300
                ]
            },
        )
        for f in FINDERS[:3]
    ]
    sources = [*others, sim.source("lone", [*FINDERS[3].chains["chr"], lone])]
    silent = sim.source("reads", [], ev.TRANSCRIPT, sim.introns(set(TRUE) - {lone}))
    chances = [
        [
            g.probability
            for g in combine([*sources, reads]).annotations[0].genes
            if tuple(sorted(g.parts)) == lone.blocks
        ]
        for reads in (READS, silent)
    ]
    assert chances[0][0] > 0.5 > sum(chances[1])


def test_signals_of_different_sources_are_mixed():
    true = next(chain for chain in TRUE if len(chain.blocks) == 5 and chain.strand > 0)
    rest = [chain for chain in TRUE if chain != true]
    halves = Structure(1, true.blocks[:3]), Structure(1, true.blocks[2:])
    sources = [sim.source(name, [*rest, half]) for name, half in zip("ab", halves, strict=True)]
    assert true in sim.called(combine([*sources, READS]))


def test_isoforms_share_their_gene():
    rng = random.Random(5)
    first, skipped, last = ("".join(rng.choices(sim.SENSE, k=100)) for _ in range(3))
    intron = "GTAAGT" + "C" * 50 + "TTTCAG"
    genome, at = with_more(rng, "TAAATG" + first + intron + skipped[:60] + intron + last + "TAA")
    whole = sim.placed([(3, 306), (368, 428), (490, 793)], at)
    short = Structure(1, whole.blocks[::2])
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns([*TRUE, whole, short]))
    sources = [*(sim.source(name, [*TRUE, whole, short]) for name in "ab"), reads]
    assert len({whole, short} & set(sim.called(combine(sources, genome)))) == 1
    found = combine(sources, genome, transcripts=2)
    assert set(sim.called(found)[-2:]) == {whole, short}
    assert len(list(found.annotations[0].named_loci())) == len(TRUE) + 1


@pytest.mark.parametrize("method", METHODS)
def test_a_junction_that_spells_a_stop_is_never_used(method):
    rng = random.Random(7)
    first, last = ("".join(rng.choices(sim.SENSE, k=150)) for _ in range(2))
    genome, at = with_more(rng, "ATG" + first + "TA" + "GT" + "C" * 60 + "AG" + "A" + last + "TAA")
    broken = sim.placed([(0, 455), (519, 973)], at)
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns([*TRUE, broken]))
    found = combine([sim.source("a", [*TRUE, broken]), reads], genome, method=method)
    assert found.counts["a"]["rejected"] == 1
    assert not any("*" in gene.protein(genome, STANDARD) for gene in found.annotations[0].genes)


@pytest.mark.parametrize(
    ("before", "partial"), [("", True), ("N" * 100, True), ("C" * 20000, False)]
)
def test_genes_are_partial_only_at_ends_and_gaps(before, partial):
    rng = random.Random(9)
    piece = "".join(rng.choices([codon for codon in sim.SENSE if codon != "ATG"], k=400)) + "TAA"
    head = before and "C" * 20000 + before + "TAA" * (not partial)
    genome = Sequence("chr", head + piece + GENOME.letters)
    chains = [Structure(1, ((len(head), len(head + piece)),))]
    chains += [sim.placed(c.blocks, len(head + piece))._replace(strand=c.strand) for c in TRUE]
    genes = combine([sim.source(name, chains) for name in "ab"], genome).annotations[0].genes
    assert [gene.left for gene in genes if gene.partial] == [len(head)] * partial


def test_splice_site_predictions_raise_the_introns_that_they_name():
    spliced = [chain for chain in TRUE if chain.strand > 0]
    sites = [
        Signal(kind, 1, at, at + 2)
        for intron in sim.introns(spliced)
        for kind, at in ((ev.DONOR, intron.start), (ev.ACCEPTOR, intron.end - 2))
    ]
    found = combine([FINDERS[1], sim.source("sites", [], ev.SITES, sites)])
    assert found.counts["sites"]["rejected"] == 0
    assert (
        sum("sites" in g.attributes.get("partial_support", "") for g in found.annotations[0].genes)
        > 15
    )


def test_cutting_into_regions_loses_no_gene(monkeypatch):
    model = evigan.train([GENOME], [*FINDERS, READS])
    whole = sim.called(evigan.combine([GENOME], [*FINDERS, READS], model))
    monkeypatch.setattr(regions, "SIZE", 8000)
    assert len(regions.Evidence([GENOME], FINDERS).regions) > 4
    assert sim.called(evigan.combine([GENOME], [*FINDERS, READS], model)) == whole


SHIFTED = replace(GENOME, letters="A" + GENOME.letters)
HITS = [Structure(c.strand, c.blocks, (0,), "", 1, True) for c in TRUE if len(c.blocks) == 1]


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    "source",
    [
        FINDERS[0],
        READS,
        sim.source("ests", TRUE, ev.TRANSCRIPT),
        sim.source("proteins", TRUE, ev.PROTEIN),
        sim.source("hits", HITS * 2, ev.PROTEIN),
    ],
    ids=lambda source: source.name,
)
def test_evidence_for_another_assembly_is_refused(source, method):
    assert evigan.train([GENOME], [source], method=method).sources[0].used
    other = sim.genome(2, genes=80)[0] if source.name == "hits" else SHIFTED
    with pytest.raises(InputError, match=f"{source.name}: .* do not fit the sequence"):
        combine([source], other, method=method)


def test_one_changed_sequence_is_named_among_good_ones():
    small, genes = sim.genome(3, genes=12, name="small")
    source = replace(FINDERS[0], chains={"chr": TRUE, "small": genes})
    with pytest.raises(InputError, match="12 of 12 records in small:1-"):
        evigan.annotate([GENOME, small.reverse_complement()], [source])


def test_a_base_inserted_late_in_a_sequence_is_found():
    at = TRUE[-12].blocks[0][0] - 100
    polished = replace(GENOME, letters=GENOME.letters[:at] + "A" + GENOME.letters[at:])
    with pytest.raises(InputError, match=f"a, b: from about chr:{at + 101} on"):
        combine([sim.source(name, TRUE) for name in "ab"], polished)


def test_a_few_misfits_give_no_gene_and_a_warning():
    with pytest.warns(InputWarning) as caught:
        assert sim.called(combine([sim.source("few", TRUE[:8])], SHIFTED)) == []
    assert "few: 8 of 8 records do not fit" in str(caught[0].message)


def test_genes_are_not_carried_past_the_stop_of_another_genetic_code():
    with pytest.raises(InputError, match=r"60 of 60 genes .* no stop in genetic code 6"):
        combine([sim.source("a", TRUE)], table=6)


def test_a_hit_with_a_stop_proposes_no_gene_in_another_frame():
    hit = next(chain for chain in HITS if chain.strand > 0)
    [(start, end)] = hit.blocks
    wrong = hit._replace(blocks=((start + 1, end - 5),))
    for chain, hints in (hit, 1), (wrong, 0):
        batch = sim.batch([GENOME], [sim.source("hits", [chain], ev.PROTEIN)])
        assert len(check(batch, [ev.PROTEIN], STANDARD).claims[0].hints) == hints


@pytest.mark.parametrize("method", METHODS)
def test_annotate_is_train_and_then_combine(method):
    found = evigan.annotate([GENOME], [*FINDERS, READS], method=method)[1]
    assert found.loci == combine([*FINDERS, READS], method=method).loci


def test_sparse_evidence_still_gives_small_regions_and_loses_no_intron(monkeypatch):
    monkeypatch.setattr(regions, "SIZE", 8000)
    for source in READS, sim.source("one", TRUE[:1]):
        batch = sim.batch([GENOME], [source])
        assert max(map(len, batch.regions)) <= 18000
        assert len(batch.chains) + len(batch.signals) == len(source)


def cut_up(rng, size):
    """The genome as contigs, on which genes that pass an end are partial."""
    cuts = [0, *sorted(rng.sample(range(1, len(GENOME)), len(GENOME) // size)), len(GENOME)]
    contigs = {f"c{start}": (start, end) for start, end in itertools.pairwise(cuts)}

    def within(chain, start, end):
        blocks = [(max(a, start) - start, min(b, end) - start) for a, b in chain.blocks]
        return chain._replace(blocks=tuple((a, b) for a, b in blocks if a < b))

    def moved(source, kind):
        chains = {
            name: [own for chain in source.chains["chr"] if (own := within(chain, *span)).blocks]
            for name, span in contigs.items()
        }
        return replace(source, name=source.name + kind, kind=kind, chains=chains, signals={})

    sources = [moved(source, ev.PREDICTION) for source in FINDERS]
    sources += [moved(FINDERS[0], ev.TRANSCRIPT), moved(FINDERS[1], ev.PROTEIN)]
    return [Sequence(name, GENOME.letters[a:b]) for name, (a, b) in contigs.items()], sources


@pytest.mark.parametrize("size", [700, 4000])
def test_a_contig_gets_the_same_calls_in_a_batch_as_alone(size, monkeypatch):
    contigs, sources = cut_up(random.Random(size), size)
    model = evigan.train(contigs, sources)

    def calls():
        found = evigan.combine(contigs, sources, model, transcripts=2)
        genes = [
            (name, gene_id, locus.doubt, replace(gene, probability=round(gene.probability, 6)))
            for name, gene_id, locus in found.loci
            for gene in locus.transcripts + locus.others
        ]
        coding = [own.coding.at(np.arange(len(own.sequence))) for own in found.annotations]
        return genes, np.concatenate(coding), found.counts

    genes, coding, counts = calls()
    monkeypatch.setattr(regions, "BATCH_BASES", 1)
    alone = calls()
    assert (genes, counts) == alone[::2]
    assert coding == pytest.approx(alone[1], abs=1e-9)
    assert sum(bool(gene.partial) for *_, gene in genes) > 5


def test_no_source_spans_anything_beyond_the_ends_of_a_tiny_contig():
    contig, gene = Sequence("chr", "ATGAAATAA"), Structure(1, ((0, 9),))
    sources = [sim.source(name, [gene], ev.PROTEIN) for name in "ab"]
    forward, _ = supports(check(sim.batch([contig], sources), [ev.PROTEIN] * 2, STANDARD))
    places = np.arange(-40, 50)
    assert (forward.spanned(places, places + 1) == ((places >= 0) & (places < 9))).all()


def test_evidence_past_the_end_of_a_sequence_is_refused():
    with pytest.raises(InputError, match="past the end of chr"):
        evigan.annotate([replace(GENOME, letters=GENOME.letters[:5000])], FINDERS)
