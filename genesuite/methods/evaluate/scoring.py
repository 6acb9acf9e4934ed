"""Counting the matches of bases and whole genes, and the rates that they give."""

from collections import Counter
from collections.abc import Iterable

from genesuite.genes.gene import Annotation, Gene
from genesuite.methods.evaluate.egasp import egasp_counts
from genesuite.methods.evaluate.krogh import CLASSES, krogh_classes
from genesuite.methods.evaluate.slots import slot_counts


def compare(reference: Annotation, predicted: Annotation) -> Counter[str]:
    """Count the matches on one sequence."""
    counts = Counter(slot_counts(reference, predicted))
    size = len(reference.sequence)
    known = {_structure(gene, size) for gene in reference.genes}
    called = {_structure(gene, size) for gene in predicted.genes}
    any_start = {gene.stop(size) for gene in reference.genes if gene.partial_start}
    right = {structure for structure in called if structure in known or structure[0] in any_start}
    known_stops, called_stops = ({stop for stop, _, _ in genes} for genes in (known, called))
    counts.update(
        sequences=1,
        genes=len(known_stops),
        stops_called=len(called_stops),
        stops_right=len(known_stops & called_stops),
        proteins_called=len(called),
        proteins_right=len(right),
        genes_exact=len({stop for stop, _, _ in right}),
    )
    counts.update(krogh_classes(reference, predicted))
    counts.update(egasp_counts(reference, predicted))
    return counts


def scores(counts: Iterable[Counter[str]]) -> dict[str, float | None]:
    """Pool counts into rates. A rate of nothing is None."""
    total: Counter[str] = Counter()
    for count in counts:
        total.update(count)
    result: dict[str, float | None] = {"sequences": total["sequences"], "genes": total["genes"]}
    for name, part, whole in (
        ("nt_sensitivity", "slots_right", "slots"),
        ("nt_specificity", "empty_right", "empty"),
        ("nt_precision", "slots_right", "slots_called"),
        ("overlap_sensitivity", "overlap_slots_right", "overlap_slots"),
        ("overlap_specificity", "overlap_empty_right", "overlap_empty"),
        ("multi_recall", "multi_found", "multi"),
        ("multi_precision", "multi_right", "multi_called"),
        ("stop_recall", "stops_right", "genes"),
        ("stop_precision", "stops_right", "stops_called"),
        ("exact_recall", "genes_exact", "genes"),
        ("exact_precision", "proteins_right", "proteins_called"),
        *((name, name, "genes") for name in CLASSES),
        ("exon_recall", "exons_right", "exons"),
        ("exon_precision", "exons_right", "exons_called"),
        ("transcript_recall", "transcripts_right", "transcripts"),
        ("transcript_precision", "transcripts_right", "transcripts_called"),
        ("gene_recall", "loci_found", "loci"),
        ("gene_precision", "loci_right", "loci_called"),
    ):
        result[name] = total[part] / total[whole] if total[whole] else None
        level, _, measure = name.partition("_")
        if measure == "precision":
            recall = result["nt_sensitivity" if level == "nt" else f"{level}_recall"]
            result[f"{level}_f1"] = f1(recall, result[name])
    return result


def f1(recall: float | None, precision: float | None) -> float | None:
    if recall is None and precision is None:
        return None
    return 2 * recall * precision / (recall + precision) if recall and precision else 0.0


def _structure(gene: Gene, size: int) -> tuple[tuple[int, int], int, int]:
    """Stop, start and length. Where a frameshift sits within its slippery site is left free."""
    start, end = gene.parts[0]
    first = start + gene.phase if gene.strand > 0 else end - 1 - gene.phase
    return gene.stop(size), first % size, gene.length - gene.phase
