"""Genes of bacteria and archaea, read through indels, after Krogh, Mian & Haussler (1994)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from genesuite.arrays import Floats, Ints
from genesuite.errors import warn
from genesuite.genes.finder import paths
from genesuite.genes.finder.assembly import Assembly
from genesuite.genes.finder.parameters import Shipped, shipped_parameters
from genesuite.genes.finder.tracks import coding_tracks, codon_runs
from genesuite.genes.gene import Annotation, in_order
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.methods.ecoli import calls, paper
from genesuite.methods.ecoli.default import SHORTEST, Estimate, Parser
from genesuite.methods.ecoli.model import FORMAT_VERSION, Model
from genesuite.methods.ecoli.paper_model import PaperModel, shipped_paper_model, train_paper

__all__ = [
    "FORMAT_VERSION",
    "Model",
    "Outcome",
    "PaperModel",
    "annotate",
    "annotate_paper",
    "model_from_json",
    "shipped_paper_model",
    "train_paper",
]


@dataclass(frozen=True, eq=False)
class Outcome:
    annotations: list[Annotation]  # one for each sequence
    model: Model | PaperModel
    indels: Estimate | None  # the paper's method makes none
    repaired: bool  # whether genes were read through their indels


def annotate(
    sequences: list[Sequence],
    *,
    table: int | None = None,
    model: Model | None = None,
    shortest: int = SHORTEST,
    indel_rate: float | None = None,
    tracks: bool = False,
    shipped: Shipped | None = None,
) -> Outcome:
    """Find the genes of one assembly, training on it unless a model is given.

    Without `table`, the genetic code is 11, or 4 if TGA is read through. `indel_rate` overrules
    the estimate, and 0 repairs nothing. `tracks` adds the posteriors to the annotations.
    """
    shipped = model.shipped if model else shipped or shipped_parameters()
    code = genetic_code(model.genetic_code if model else table or 11)
    parser = Parser(Assembly(sequences, code), shipped)
    seed = parser.seed()
    odds = parser.tga_odds(seed) if table is None and code.translate("TGA") == "*" else 0
    # Nearly all organisms that read through TGA are AT-rich.
    if model is None and odds > (4.5 if parser.gc < 0.38 else 7):
        del parser
        parser = Parser(Assembly(sequences, genetic_code(4)), shipped)
        seed = parser.seed()
        warn(
            "TGA is read through, so genetic code 4 (tryptophan) was chosen; "
            "table 25 (glycine) fits too, and --genetic-code 25 selects it"
        )
    elif odds > 3:
        warn(
            f"genetic code {code.table} was used, but TGA may be read through, as in codes 4 and 25"
        )
    if model and abs(model.gc - parser.gc) > 0.06:
        warn(
            f"the model is of a genome with {model.gc:.0%} GC, and this one has {parser.gc:.0%}; "
            "calls are likely to be better without it"
        )
    model = model or parser.model(seed)
    result = parser.apply(model, shortest, indel_rate)
    pieces, likely = result.genes.pieces, result.genes.posterior > 1e-3
    stretches = pieces.begin[likely], pieces.end[likely], result.genes.posterior[likely]
    found = calls.call_genes(result), calls.suspect_sites(result.linked)
    annotations = _annotations(parser.assembly, *found, shortest, stretches if tracks else None)
    return Outcome(annotations, model, result.estimate, result.repaired)


def annotate_paper(
    sequences: list[Sequence], model: PaperModel, *, shortest: int = SHORTEST, tracks: bool = False
) -> Outcome:
    """Find genes with the published method, and a model from `train_paper` or the shipped one."""
    assembly = Assembly(sequences, genetic_code(model.genetic_code))
    found, at_codon_end = paper.find_genes(assembly, model)
    indels = [indel for path in found for indel in path.indels]
    stretches = codon_runs(at_codon_end) if tracks else None
    return Outcome(_annotations(assembly, found, indels, shortest, stretches), model, None, True)


def model_from_json(content: Mapping[str, Any]) -> Model | PaperModel:
    return (PaperModel if content["method"] == "paper" else Model).from_json(content)


def _annotations(
    assembly: Assembly,
    found: Iterable[paths.Path],
    indels: list[paths.Indel],
    shortest: int,
    stretches: tuple[Ints, Ints, Floats] | None,
) -> list[Annotation]:
    placed = paths.place_genes(assembly, found, shortest), paths.place_sites(assembly, indels)
    annotations = [
        Annotation(sequence, assembly.code, in_order(genes), sites=tuple(sites))
        for sequence, genes, sites in zip(assembly.sequences, *placed, strict=True)
    ]
    if stretches is None:
        return annotations
    both = zip(annotations, coding_tracks(assembly, *stretches), strict=True)
    return [replace(a, coding=coding, frames=frames) for a, (coding, frames) in both]
