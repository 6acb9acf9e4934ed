"""The report of genesuite evaluate: the scores that matter, in words and bars."""

import heapq
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import Any, NamedTuple

from genesuite.genes.gene import Annotation, Gene
from genesuite.io.reports.digest import gene_name
from genesuite.io.reports.page import MOST_ROWS, Bars, Report, Step, Table

MOST_IN_DETAIL = 5  # predictions
POOR_F1 = 0.3  # of coding bases; below this, the files may not belong together
# By what they count: the columns of recall and precision, without the F1's ending.
_LEVELS = {
    "Coding bases, in the right frame": "nt",
    "Genes, by their stop codon": "stop",
    "Genes, with both ends right": "exact",
}
_SPLICED_LEVELS = {
    "Coding bases, in the right frame": "nt",
    "Exons, with both ends right": "exon",
    "Transcripts, with every exon right": "transcript",
    "Genes, with one transcript right": "gene",
}
_MOST_SPLICED = 0.2  # of a genome's genes, for it to be scored as having no introns


class Scored(NamedTuple):
    path: str
    scores: Mapping[str, Any]  # pooled
    differences: list[Table]


def report(reference: list[Annotation], predictions: Sequence[Scored]) -> Report:
    genes = [gene for own in reference for gene in own.genes]
    is_spliced = sum(
        len(gene.parts) > 1 and not gene.frameshift for gene in genes
    ) > _MOST_SPLICED * len(genes)
    levels = _SPLICED_LEVELS if is_spliced else _LEVELS
    title, level = list(levels.items())[-1]
    names = _short_names([own.path for own in predictions])
    named = list(zip(names, predictions, strict=True))
    best_name, best = max(named, key=lambda pair: pair[1].scores[f"{level}_f1"] or 0)
    recall, precision, _ = (rate or 0 for rate in _rates(best.scores, level))
    page = Report(
        "genesuite evaluate",
        f"{best_name}{f', the best of {len(named)},' * (len(named) > 1)} has {recall:.1%} of the "
        f"reference's genes exactly, and {precision:.1%} of its own are exactly right.",
        facts={"Sequences": len(reference), "CDS in the reference": len(genes)},
    )
    if len(named) > 1:
        scores = {name: own.scores[f"{level}_f1"] or 0 for name, own in named}
        page.found.append(Bars(f"{title}: F1", scores, are_rates=True))
    else:
        scores = {text: best.scores[f"{key}_f1"] or 0 for text, key in levels.items()}
        page.found.append(Bars("F1", scores, are_rates=True))
    page.found.append(
        Table(
            "Scores",
            ("what is counted", "prediction", "recall", "precision", "F1"),
            [
                (text, name, *_rates(own.scores, key))
                for text, key in levels.items()
                for name, own in named
            ],
            note="Recall is the share of the reference that was found, precision the share of the "
            "prediction that is right, and F1 their harmonic mean.",
        )
    )
    page.cautions = [
        f"{name} shares little with the reference: check that both are for the same assembly."
        for name, own in named
        if (own.scores["nt_f1"] or 0) < POOR_F1
    ]
    page.cautions += [
        "The reference is taken as true. A real gene that it lacks, or marks as a pseudogene, "
        "counts against a prediction.",
        "If a program was trained on this reference, or helped to make it, its scores run high.",
    ]
    for name, own in named:
        page.doubts += [replace(table, title=f"{name}: {table.title}") for table in own.differences]
    page.steps = [
        Step(
            "Look at the differences in JBrowse or IGV, with a track for each file.",
            "genesuite tracks predicted.gff3 --genome GENOME --bgzip predicted.gff3.gz",
        ),
        Step("Add --per-sequence to see whether a few sequences hold most of the errors."),
    ]
    return page


def differences(reference: list[Annotation], predicted: list[Annotation]) -> list[Table]:
    return [
        _unmatched("reference genes whose stop codon was not found", reference, predicted),
        _unmatched("calls whose stop codon the reference lacks", predicted, reference),
    ]


def _unmatched(title: str, ours: list[Annotation], theirs: list[Annotation]) -> Table:
    found: list[tuple[str, Gene]] = []
    for own, other in zip(ours, theirs, strict=True):
        size = len(own.sequence)
        stops = {gene.stop(size) for gene in other.genes}
        longest = {gene.stop(size): gene for gene in sorted(own.genes, key=lambda x: x.length)}
        found += [(own.sequence.name, gene) for stop, gene in longest.items() if stop not in stops]
    rows = [
        (
            gene_name(gene),
            name,
            gene.left + 1,
            gene.right,
            "+" if gene.strand > 0 else "-",
            gene.length // 3,
        )
        for name, gene in heapq.nlargest(MOST_ROWS, found, key=lambda pair: pair[1].length)
    ]
    header = "name", "sequence", "start", "end", "strand", "codons"
    return Table(title, header, rows, "The longest come first." if rows else "", total=len(found))


def _rates(scores: Mapping[str, Any], level: str) -> list[float | None]:
    recall = "sensitivity" if level == "nt" else "recall"
    return [scores[f"{level}_{measure}"] for measure in (recall, "precision", "f1")]


def _short_names(paths: list[str]) -> list[str]:
    """Without their folders, if that still tells them apart."""
    names = [PurePath(path).name for path in paths]
    return names if len(set(names)) == len(set(paths)) else paths
