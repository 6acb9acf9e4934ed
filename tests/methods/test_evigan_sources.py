"""No source spoils what the others found, and repeats and pseudogenes stay out."""

import random
from dataclasses import replace

import numpy as np
import pytest

from genesuite.errors import InputWarning
from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Structure
from genesuite.genes.sequence import Sequence
from genesuite.io.sequences import read_sequences
from genesuite.methods import evigan
from genesuite.methods.evigan import calls, coverage
from genesuite.methods.evigan.regions import Evidence
from genesuite.methods.evigan.results import Doubt
from tests import eukaryote as sim
from tests.helpers import STANDARD

GENOME, TRUE = sim.genome(1)
PERFECT = sim.source("perfect", TRUE)
WEAK = [sim.finder(name, GENOME, TRUE, 0.6) for name in ("a", "b", "c")]
SPLICED = next(chain for chain in TRUE if len(chain.blocks) == 4)


def combined(sources, genome=GENOME, **options):
    return evigan.annotate([genome], sources, **options)[1]


def listed(consensus, doubt):
    loci = (locus for _, gene_id, locus in consensus.loci if not gene_id and locus.doubt is doubt)
    return [tuple(sorted(locus.first.parts)) for locus in loci]


def chance_orfs(count):
    """A genome with a stretch of random DNA after it, and open frames in that."""
    letters, orfs = sim.dna(random.Random(2), 400 * count), []
    at = letters.find("ATG")
    while at >= 0:
        codons = STANDARD.translate(letters[at : at + 600]).find("*") + 1
        if codons > 30:
            orfs.append(sim.placed([(at, at + 3 * codons)], len(GENOME)))
        at = letters.find("ATG", at + (3 * codons if codons > 30 else 1))
    return replace(GENOME, letters=GENOME.letters + letters), orfs


def test_a_lone_finder_comes_back_as_it_is():
    for source in PERFECT, WEAK[0]:
        assert sim.called(combined([source])) == source.chains["chr"]


def test_a_few_alignments_take_nothing_from_a_lone_finder():
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns([SPLICED]))
    assert sim.called(combined([PERFECT, reads])) == TRUE


def test_an_excellent_finder_is_not_outvoted_by_weak_ones():
    assert len(set(sim.called(combined([PERFECT, *WEAK]))) & set(TRUE)) >= len(TRUE) - 2


def test_a_weighted_finder_prevails_over_all_others():
    preferred = replace(WEAK[0], weight=100)
    assert sim.called(combined([PERFECT, WEAK[1], preferred])) == preferred.chains["chr"]


@pytest.mark.parametrize("some", [TRUE[::12], TRUE[::3], TRUE[:35]], ids=len)
def test_a_partial_gene_set_does_not_vote_where_it_is_silent(some):
    sources = [PERFECT, sim.source("curated", some)]
    assert coverage.partial_sets(Evidence([GENOME], sources)).tolist() == [False, True]
    assert sim.called(combined(sources)) == TRUE


def test_a_set_that_lacks_ordinary_genes_is_partial_but_not_one_that_lacks_short_ones():
    most = sim.source("most", [chain for n, chain in enumerate(TRUE) if n % 4])
    assert coverage.partial_sets(Evidence([GENOME], [PERFECT, most])).tolist() == [False, True]
    short = [sim.placed([(0, 210)], chain.blocks[0][0] - 300) for chain in TRUE]
    eager = sim.source("eager", [*TRUE, *short])
    assert not coverage.partial_sets(Evidence([GENOME], [eager, PERFECT])).any()


@pytest.mark.parametrize("every", [2, 3])
def test_a_few_poor_genes_are_left_out_unless_they_have_a_weight(every):
    poor = sim.source("poor", sim.finder("poor", GENOME, TRUE, 1).chains["chr"][::every])
    with pytest.warns(InputWarning, match="poor: left out"):
        model, found = evigan.annotate([GENOME], [PERFECT, poor])
    assert (sim.called(found), found.counts["poor"]["set_aside"]) == (TRUE, len(poor))
    assert evigan.combine([GENOME], [PERFECT, poor], model).loci == found.loci
    assert evigan.train([GENOME], [PERFECT, replace(poor, weight=2)]).sources[1].used


def test_a_few_good_genes_are_kept_and_mend_a_poor_finder():
    poor, curated = sim.finder("poor", GENOME, TRUE, 1), sim.source("curated", TRUE[::3])
    assert len(set(sim.called(combined([poor, curated]))) & set(TRUE[::3])) >= 0.9 * len(curated)


def test_extra_genes_count_against_a_finder_and_are_not_written():
    genome, orfs = chance_orfs(300)
    eager = sim.source("eager", [*TRUE, *orfs])
    model, found = evigan.annotate([genome], [eager, *WEAK[:1], sim.finder("b", genome, TRUE, 0.2)])
    assert len(orfs) > 2 * len(TRUE)
    assert model.sources[0].quality < model.sources[2].quality
    assert len(set(sim.called(found)) & set(orfs)) <= len(orfs) / 50
    assert min(g.probability for g in found.annotations[0].genes) >= calls.LEAST_PROBABILITY


def test_a_long_intron_that_reads_confirm_survives():
    rng = random.Random(4)
    letters, blocks = sim.spliced_gene(rng, 4, 400, sim.dna(rng, 60_000))
    genome = replace(GENOME, letters=GENOME.letters + "TAA" + letters + sim.dna(rng, 500))
    long = sim.placed(blocks, len(GENOME) + 3)
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns([*TRUE, long]))
    sources = [sim.source("a", [*TRUE, long]), WEAK[1], reads]
    assert long in sim.called(combined(sources, genome))


def in_lower_case(tmp_path, start, end):
    text = GENOME.letters
    (tmp_path / "g").write_text(f">chr\n{text[:start]}{text[start:end].lower()}{text[end:]}\n")
    return read_sequences(str(tmp_path / "g"))[0]


@pytest.mark.parametrize("by_mask", [True, False])
def test_a_gene_in_a_repeat_is_only_listed_unless_reads_support_it(tmp_path, by_mask):
    span = SPLICED.blocks[0][0] - 50, SPLICED.blocks[-1][1] + 50
    genome = in_lower_case(tmp_path, *span) if by_mask else GENOME
    repeats = [] if by_mask else [sim.source("repeats", [Structure(0, (span,))], ev.REPEATS)]
    found = combined([PERFECT, *repeats], genome)
    assert set(TRUE) - set(sim.called(found)) == {SPLICED}
    assert listed(found, Doubt.REPEAT) == [SPLICED.blocks]
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns(TRUE))
    assert sim.called(combined([PERFECT, reads, *repeats], genome)) == TRUE


def test_a_pseudogene_that_one_source_marks_is_only_listed():
    marked = sim.source("marked", [c._replace(pseudogene=c == SPLICED) for c in TRUE])
    found = combined([PERFECT, marked])
    assert set(TRUE) - set(sim.called(found)) == {SPLICED}
    assert listed(found, Doubt.PSEUDOGENE) == [SPLICED.blocks]


def test_a_telomeric_repeat_is_no_gene():
    letters = "TAAATG" + "TTAGGG" * 150 + "TAA"
    genome = replace(GENOME, letters=GENOME.letters + letters + "C" * 50)
    telomere = sim.placed([(3, len(letters))], len(GENOME))
    found = combined([sim.source(name, [*TRUE, telomere]) for name in "ab"], genome)
    assert sim.called(found) == TRUE
    assert listed(found, Doubt.REPEAT) == [telomere.blocks]


@pytest.mark.parametrize(("count", "flags"), [(2, ()), (6, ("unknown_bases",))])
def test_a_gene_with_several_unknown_bases_is_flagged(count, flags):
    at = next(chain for chain in TRUE if len(chain.blocks) == 1).blocks[0][0] + 90
    genome = Sequence("chr", GENOME.letters[:at] + "N" * count + GENOME.letters[at + count :])
    genes = combined([PERFECT], genome).annotations[0].genes
    assert [gene.flags for gene in genes if gene.left < at < gene.right] == [flags]


def test_a_broken_model_is_counted_and_yields_to_a_whole_one():
    cut = SPLICED._replace(blocks=SPLICED.blocks[1:-1], fragment=True)
    found = combined([sim.source("lifted", [*TRUE, cut])])
    assert (found.counts["lifted"]["repaired"], sim.called(found)) == (1, TRUE)


def test_a_model_is_saved_whole():
    reads = sim.source("reads", [], ev.TRANSCRIPT, sim.introns(TRUE[::2]))
    sources = [*WEAK, sim.source("curated", TRUE[::12]), reads]
    model, found = evigan.annotate([GENOME], sources)
    again = evigan.Model.from_json(model.to_json())
    assert np.flatnonzero(again.decoder.ratings.partial).tolist() == [3]
    assert evigan.combine([GENOME], sources, again).loci == found.loci


def test_a_partial_gene_set_saves_no_gene_in_a_repeat():
    span = SPLICED.blocks[0][0], SPLICED.blocks[-1][1]
    repeats = sim.source("repeats", [Structure(0, (span,))], ev.REPEATS)
    finder = sim.source("finder", [chain for chain in TRUE if chain != SPLICED])
    found = combined([finder, sim.source("orfs", [SPLICED]), repeats])
    assert sim.called(found) == finder.chains["chr"]
    assert listed(found, Doubt.REPEAT) == [SPLICED.blocks]
