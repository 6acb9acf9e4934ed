"""The default method: ssa-annotate's, with each entry also weighed by its history on the tree."""

from dataclasses import dataclass, replace
from typing import Self

from genesuite.arrays import Floats
from genesuite.genes.gene import Annotation, Gene, along, in_order
from genesuite.hmm.weights import Columns, weigh
from genesuite.methods.ssa import default as single
from genesuite.methods.ssa import products
from genesuite.methods.ssa.candidates import Entries
from genesuite.methods.ssa.model import Model as SingleModel
from genesuite.methods.ssa.phylo import features, format1
from genesuite.methods.ssa.phylo.comparison import Comparison
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, weigh_codons
from genesuite.methods.ssa.phylo.judging import with_doubts
from genesuite.methods.ssa.phylo.lineages import lineages_of
from genesuite.methods.ssa.phylo.model import Model
from genesuite.methods.ssa.phylo.products import product_features
from genesuite.methods.ssa.phylo.selection import effects_of, slots_of
from genesuite.methods.ssa.products.proposals import Proposals
from genesuite.methods.ssa.strand_calls import Described, StrandCalls
from genesuite.signals.strand import Orfs, Strand


@dataclass(frozen=True, eq=False)
class Row:
    """One row's annotation from its sequence alone, and the evidence against that background."""

    alone: Annotation
    evidence: dict[int, CodonEvidence]  # by strand

    @classmethod
    def of(
        cls, comparison: Comparison, row: int, known: tuple[Gene, ...], model: SingleModel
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
        return cls(alone, evidence)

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

    def format1_spliced(self, found: Annotation, prior: float) -> tuple[Gene, ...]:
        genes = []
        for sign, evidence in self.evidence.items():
            strand = Strand(self.alone.sequence, sign, self.alone.code)
            donors = format1.weigh_donors(strand, evidence, along(found.genes, sign, strand.size))
            spliced = format1.spliced_genes(donors, strand, prior)
            genes += [gene if sign > 0 else gene.mirrored(strand.size) for gene in spliced]
        return tuple(genes)

    def gather(
        self, settled: tuple[Gene, ...], model: SingleModel
    ) -> list[tuple[Described, Columns]]:
        """Each strand's candidates, with the alignment's features of its entries."""

        def entries_of(strand: Strand, orfs: Orfs) -> Entries:
            return features.entries_with_conserved_leads(strand, orfs, self.evidence[strand.sign])

        alone = self.alone
        return [
            (strand, features.entry_features(strand, self.evidence[strand.lattice.strand.sign]))
            for strand in single.gather(
                alone.sequence, alone.code, settled, model.codons, entries_of
            )
        ]

    def calls(self, settled: tuple[Gene, ...], model: Model) -> list[StrandCalls]:
        """The chain's genes on each strand, beside those that are taken as certain."""
        size = len(self.alone.sequence)
        return [
            StrandCalls(
                strand,
                known=along(settled, strand.lattice.strand.sign, size),
                model=model.single,
                added=weigh(added, model.weights),
            )
            for strand, added in self.gather(settled, model.single)
        ]

    def decode(self, settled: tuple[Gene, ...], model: Model) -> Annotation:
        alone = products.scorer(model.single)

        def score(proposals: Proposals) -> Floats:
            scores = alone(proposals)
            if proposals.kind not in model.products:
                return scores
            evidence = self.evidence[proposals.calls.strand.sign]
            return scores + weigh(
                product_features(proposals, scores, evidence), model.products[proposals.kind]
            )

        return single.decode(self.alone.sequence, settled, self.calls(settled, model), score)


def annotate(row: Row, known: tuple[Gene, ...], model: Model) -> Annotation:
    size, found = len(row.alone.sequence), row.decode(known, model)
    if model.intron is not None and (spliced := row.format1_spliced(found, model.intron)):
        # Exons overlap each other, so each is better judged with the others in place.
        row = row.beside(spliced)
        found = row.decode(known + row.format1_spliced(found, model.intron), model)
    genes = []
    for sign, evidence in row.evidence.items():
        own = along(found.genes, sign, size)
        if model.intron is not None:
            own = format1.read_through_joined(own, evidence)
        doubted = (with_doubts(gene, evidence) for gene in own)
        genes += [gene if sign > 0 else gene.mirrored(size) for gene in doubted]
    return replace(found, genes=in_order(genes))
