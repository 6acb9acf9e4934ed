"""ssa-annotate's default for any virus: each record gets the method and the code that suit it.

This stands above the methods, which never import each other.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING, Literal

from genesuite.genes.evidence import Source
from genesuite.genes.gene import Annotation, Gene
from genesuite.genes.sequence import Sequence
from genesuite.genes.verdict import Verdict
from genesuite.methods import ssa
from genesuite.virome.kinds import OpenFrames, may_be_phage

if TYPE_CHECKING:
    from genesuite.methods.carry import References

OTHER_FINDER = "markov-orf"
PLAINLY_A_PHAGE = 0.995  # markov-orf's probability of a prokaryotic host


def annotate(
    sequence: Sequence,
    *,
    references: "References | None" = None,
    method: Literal["default", "paper"] = "default",
    table: int | None = None,
    known: Iterable[Gene] = (),
    model: ssa.Model | None = None,
    genes_only: bool = False,
    evidence: Iterable[Source] = (),
) -> Annotation:
    """As `ssa.annotate`, after carrying over the genes of the closest reference, if any is close.

    Without `table`, the code is the reference's, or else detected. A phage or a large DNA virus
    goes to markov-orf's finder, unless `model`, `known` or `evidence` asks for ssa-annotate's.
    """
    known, carried = tuple(known), references and references.carried_to(sequence)
    if carried:
        sequence, table = carried.sequence, table or carried.code.table
    frames, is_default = OpenFrames(sequence), method == "default"
    evidence = [s for s in evidence if s.chains.get(sequence.name) or s.signals.get(sequence.name)]
    may_hand_over = is_default and not known and not model and not evidence
    if may_hand_over and frames.is_large_dna_virus():
        found = _by_markov(sequence, table, genes_only)
    else:
        found = ssa.annotate(
            sequence,
            method=method,
            table=table or (frames.table() if is_default and not known else 1),
            known=carried.genes if carried else known,
            model=model,
            genes_only=genes_only,
            evidence=evidence,
        )
        if may_hand_over and not carried and _is_plainly_phage(found, table):
            found = _by_markov(sequence, table, genes_only)
    if carried:
        return carried.joined(found)
    return replace(found, verdict=Verdict()) if references else found


def _by_markov(sequence: Sequence, table: int | None, genes_only: bool) -> Annotation:
    from genesuite.methods import markov

    found = markov.annotate(sequence, table=table, tracks=not genes_only)
    return replace(
        found,
        genes=tuple(gene.noting(finder=OTHER_FINDER) for gene in found.genes),
        details={**found.details, "finder": OTHER_FINDER},
    )


def _is_plainly_phage(found: Annotation, table: int | None) -> bool:
    """`found` holds ssa-annotate's own genes."""
    if not may_be_phage(found):
        return False
    from genesuite.methods import markov

    return markov.phage_probability(found.sequence, table) >= PLAINLY_A_PHAGE
