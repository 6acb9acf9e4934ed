"""The default method: ssa-annotate's, with each entry also weighed by its history on the tree."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.gene import Annotation, Gene, along, in_order
from genesuite.hmm.weights import Columns, weigh
from genesuite.methods.ssa import default as single
from genesuite.methods.ssa import products
from genesuite.methods.ssa.candidates import Entries, Kind
from genesuite.methods.ssa.model import Model as SingleModel
from genesuite.methods.ssa.phylo import format1, starts
from genesuite.methods.ssa.phylo.agreement import Panel, agreement_features
from genesuite.methods.ssa.phylo.comparison import Comparison
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, weigh_codons
from genesuite.methods.ssa.phylo.features import Measures, entry_features
from genesuite.methods.ssa.phylo.judging import with_doubts
from genesuite.methods.ssa.phylo.lineages import lineages_of
from genesuite.methods.ssa.phylo.model import Model
from genesuite.methods.ssa.phylo.products import product_features
from genesuite.methods.ssa.phylo.selection import effects_of, slots_of
from genesuite.methods.ssa.products import splicing
from genesuite.methods.ssa.products.proposals import INTRON, Proposals, Scorer, normalised
from genesuite.methods.ssa.strand_calls import Described, StrandCalls
from genesuite.signals.strand import Orfs, Strand


@dataclass(frozen=True, eq=False)
class Weighed:
    """One strand's candidates, and by entry what the alignment adds."""

    described: Described
    features: Columns
    near_cognate: Bools

    def calls(self, known: tuple[Gene, ...], model: Model) -> StrandCalls:
        strand = self.described.lattice.strand
        added = weigh(self.features, model.weights)
        own = along(known, strand.sign, strand.size)
        return StrandCalls(self.described, own, model.single, added)


@dataclass(frozen=True, eq=False)
class Row:
    """One row's annotation from its sequence alone, and the evidence against that background."""

    alone: Annotation
    evidence: dict[int, CodonEvidence]  # by strand
    panel: Panel

    @classmethod
    def of(
        cls,
        comparison: Comparison,
        panel: Panel,
        row: int,
        known: tuple[Gene, ...],
        model: SingleModel,
    ) -> Self:
        history, code = comparison.history, comparison.code
        sequence, tree = history.alignment.sequences[row], history.phylogeny.tree.rooted_at(row)
        alone = single.annotate(sequence, code, known, model, genes_only=True)
        weights = tree.row_weights()
        evidence = {
            sign: weigh_codons(
                lineages_of(history, tree, sign),
                comparison.relatives(row, sign, weights),
                slots_of(alone.genes, sign, len(sequence)),
                effects_of(code),
            )
            for sign in (1, -1)
        }
        return cls(alone, evidence, panel)

    def beside(self, genes: tuple[Gene, ...]) -> Self:
        """The same row, with these genes added to the background."""
        size, effects = len(self.alone.sequence), effects_of(self.alone.code)
        evidence = {
            sign: weigh_codons(
                old.lineages, old.relatives, slots_of(self.alone.genes + genes, sign, size), effects
            )
            for sign, old in self.evidence.items()
        }
        return replace(self, evidence=evidence)

    def gather(self, known: tuple[Gene, ...], model: Model) -> list[Weighed]:
        near_cognates: dict[int, Ints] = {}

        def entries_of(strand: Strand, orfs: Orfs) -> Entries:
            evidence = self.evidence[strand.sign]
            entries = starts.with_unknown_starts(strand, orfs, evidence)
            if model.is_format1:
                return entries
            near_cognates[strand.sign] = starts.near_cognate_starts(strand, orfs, entries, evidence)
            return starts.with_near_cognates(entries, near_cognates[strand.sign], orfs)

        alone, weighed = self.alone, []
        for one in single.gather(
            alone.sequence, alone.code, known, model.single.codons, entries_of
        ):
            entries, sign = one.lattice.entries, one.lattice.strand.sign
            near_cognate = np.isin(entries.position, near_cognates.get(sign, []))
            weighed.append(self._weigh(one, near_cognate & (entries.kind == Kind.UNKNOWN), model))
        return weighed

    def _weigh(self, strand: Described, near_cognate: Bools, model: Model) -> Weighed:
        lattice, evidence = strand.lattice, self.evidence[strand.lattice.strand.sign]
        measures = Measures.of(lattice, evidence)
        columns = entry_features(lattice, measures, evidence)
        if model.is_format1:
            columns |= format1.entry_features(strand, measures, evidence)
            return Weighed(strand, columns, near_cognate)
        alone = strand.posterior(model.single.weights, np.where(near_cognate, -np.inf, 0))
        taken = alone.entries[lattice.entry_step]
        columns |= agreement_features(self.panel, evidence.relatives, lattice, taken, measures.say)
        columns |= starts.near_cognate_features(strand, near_cognate, evidence, measures.say)
        columns["unknown_start"] = columns["unknown_start"] * ~near_cognate
        return Weighed(strand, columns, near_cognate)

    def score(self, model: Model, proposals: Proposals) -> Floats:
        """The log odds of each proposal, from this row and the alignment together."""
        alone = products.scorer(model.single)(proposals)
        if proposals.kind not in model.products:
            return alone
        columns = product_features(proposals, alone, self.evidence[proposals.calls.strand.sign])
        return alone + weigh(columns, model.products[proposals.kind])

    def decode(self, known: tuple[Gene, ...], model: Model) -> Annotation:
        strands, score = self.gather(known, model), partial(self.score, model)
        calls = [strand.calls(known, model) for strand in strands]
        if INTRON in model.products:
            calls = [_without_spliced_leads(own, score) for own in calls]
        found = single.decode(self.alone.sequence, known, calls, score)
        size, genes = len(found.sequence), []
        for strand, own in zip(strands, calls, strict=True):
            for gene in along(found.genes, own.strand.sign, size):
                if not model.is_format1:
                    gene = starts.with_stated_start(gene, own, strand.near_cognate)
                genes.append(gene if own.strand.sign > 0 else gene.mirrored(size))
        return replace(found, genes=tuple(genes))


def without_unknown_starts(calls: StrandCalls) -> StrandCalls:
    """The calls against which introns are judged.

    A lead that codes without an AUG is the best sign of a last exon. Once it is called a gene,
    it would no longer count for one.
    """
    if not any("start_unknown" in gene.flags for gene in calls.genes):
        return calls
    return calls.without(np.flatnonzero(calls.lattice.entries.kind == Kind.UNKNOWN))


def _without_spliced_leads(calls: StrandCalls, score: Scorer) -> StrandCalls:
    """Rule out the unknown starts of those ORFs that a probable intron leads into."""
    plain = without_unknown_starts(calls)
    if plain is calls or not (introns := splicing.propose(plain)):
        return calls
    size, entries = calls.strand.size, calls.lattice.entries
    by_end = np.bincount(introns.end % size, normalised(score(introns), introns.group), size)
    spliced = by_end[calls.lattice.orfs.end[entries.orf] % size] > calls.model.called
    return calls.without(np.flatnonzero(spliced & (entries.kind == Kind.UNKNOWN)))


def annotate(row: Row, known: tuple[Gene, ...], model: Model) -> Annotation:
    size, found = len(row.alone.sequence), row.decode(known, model)
    if model.intron is not None and (spliced := format1.spliced(found, row.evidence, model.intron)):
        # Exons overlap each other, so each is better judged with the others in place.
        row = row.beside(spliced)
        found = row.decode(known + format1.spliced(found, row.evidence, model.intron), model)
    genes = []
    for sign, evidence in row.evidence.items():
        own = along(found.genes, sign, size)
        if model.is_format1:
            own = format1.read_through_joined(own, evidence)
        doubted = (with_doubts(gene, evidence) for gene in own)
        genes += [gene if sign > 0 else gene.mirrored(size) for gene in doubted]
    return replace(found, genes=in_order(genes))
