"""Genes of dsDNA viruses and phages from Markov chains, after Farzami et al. (2008)."""

import itertools
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from genesuite.finder.paths import place_genes, plain_genes
from genesuite.finder.tracks import FAINT, coding_tracks
from genesuite.genes.gene import Annotation, Gene, in_order
from genesuite.genes.sequence import Sequence
from genesuite.intervals import Cover, columns
from genesuite.methods.markov import codes
from genesuite.methods.markov.default import (
    CALLED,
    SHORTEST,
    Weights,
    phage_probability,
    posteriors,
    shipped_weights,
    study,
)
from genesuite.methods.markov.nested import nested_genes
from genesuite.methods.markov.paper import Algorithm, PaperModel, annotate_paper, train_paper

__all__ = [
    "Algorithm",
    "PaperModel",
    "annotate",
    "annotate_paper",
    "phage_probability",
    "train_paper",
]

SPARSE = 0.4  # genes cover over 0.7 of a virus, and what is called in an animal under 0.3
JUDGED_FROM = 30_000  # bases


def annotate(
    sequence: Sequence,
    *,
    host: str | None = None,
    table: int | None = None,
    shortest: int = SHORTEST,
    tracks: bool = False,
    weights: Weights | None = None,
) -> Annotation:
    """Find the genes of one genome, training on it alone.

    `host` is prokaryote or eukaryote. It and the genetic code are worked out unless given, and
    the annotation's `details` say how. `tracks` adds the posteriors.
    """
    found = study(sequence, host, table, shortest)
    assembly, candidates = found.parsed.assembly, found.parsed.candidates
    own_weights = (weights or shipped_weights())[found.host]
    posterior = posteriors(found.parsed, own_weights)
    paths = plain_genes(candidates, posterior, CALLED[found.host])
    nested = nested_genes(found.trainer, paths, found.host)
    [genes] = place_genes(assembly, [*paths.values(), *nested], shortest)
    if codon := found.details.get("recoded_stop"):
        stopping = codes.stopping_stretches(found.trainer, list(paths.values()), str(codon))
        if stopping(assembly.offsets, assembly.offsets + assembly.sizes)[0] > 0:
            usual = annotate(
                sequence, host=found.host, table=11, shortest=shortest, weights=weights
            )
            genes = _in_two_codes(genes, usual.genes, stopping, int(assembly.offsets[0]))
            found.details["genes_of_code_11"] = sum(gene.table == 11 for gene in genes)
    details, known = found.details, len(sequence) - sequence.letters.count("N")
    if known >= JUDGED_FROM and _expected_bases(genes) < SPARSE * known:
        details = {**details, "sparse_genes": True}
    annotation = Annotation(sequence, found.code, in_order(genes), details=details)
    if not tracks:
        return annotation
    some = posterior > FAINT
    [(coding, frames)] = coding_tracks(
        assembly, candidates.begin[some], candidates.end[some], posterior[some]
    )
    return replace(annotation, coding=coding, frames=frames)


def _expected_bases(genes: list[Gene]) -> float:
    return sum(gene.length * (gene.probability or 0) for gene in genes)


def _in_two_codes(
    recoded: Iterable[Gene], usual: Iterable[Gene], stopping: Cover, offset: int
) -> list[Gene]:
    """The `usual` genes where the codon stops, and the `recoded` ones elsewhere."""

    def stops(gene: Gene) -> bool:
        return bool(stopping.holds(np.array([offset + (gene.left + gene.right) // 2]))[0])

    kept = [gene for gene in recoded if not stops(gene)]
    # At a border, both parses may offer one gene.
    taken = Cover.of([(gene.left, gene.right) for gene in kept])
    added = [gene for gene in usual if stops(gene)]
    left, right = columns([(gene.left, gene.right) for gene in added], 2)
    free = 2 * taken(left, right) < right - left
    return kept + [replace(gene, table=11) for gene in itertools.compress(added, free)]
