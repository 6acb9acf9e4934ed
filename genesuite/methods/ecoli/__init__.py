"""Genes of bacteria and archaea, read through indels, after Krogh, Mian & Haussler (1994)."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from genesuite import intervals
from genesuite.arrays import Floats, Ints
from genesuite.errors import InputError, warn
from genesuite.finder import paths
from genesuite.finder.assembly import Assembly
from genesuite.finder.parameters import Shipped, shipped_parameters
from genesuite.finder.tracks import FAINT, coding_tracks, codon_runs
from genesuite.genes.gene import Annotation, in_order
from genesuite.genes.genetic_code import GeneticCode, genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.methods.ecoli import batches, calls, codes, default, mixtures, paper
from genesuite.methods.ecoli.default import SHORTEST, Result
from genesuite.methods.ecoli.grouping import is_mixture
from genesuite.methods.ecoli.model import FORMAT_VERSION, Mixture, Model
from genesuite.methods.ecoli.paper_model import PaperModel, shipped_paper_model, train_paper
from genesuite.methods.ecoli.rates import Estimate
from genesuite.methods.ecoli.usage import POSSIBLE, USUAL_TABLE, count_usage, read_through
from genesuite.methods.mapping import Mapper
from genesuite.signals.recoding import TABLES

__all__ = [
    "FORMAT_VERSION",
    "Estimate",
    "Mixture",
    "Model",
    "Outcome",
    "PaperModel",
    "annotate",
    "annotate_paper",
    "model_from_json",
    "shipped_paper_model",
    "train_paper",
]

Job = Callable[[], list[Annotation]]
# A first parse covers over half of a prokaryote, and under a fifth of a plant or an animal.
SPARSE = 0.25
JUDGED_FROM = 100_000  # bases
OTHER_GC = 0.06  # from this difference in GC content, a model is of another organism


@dataclass(frozen=True, eq=False)
class Outcome:
    parts: list[Job]  # each annotates the next sequences, when called
    model: Model | Mixture | PaperModel
    indels: Estimate | None  # the paper's method makes none
    repaired: bool  # whether genes were read through their indels

    @cached_property
    def annotations(self) -> list[Annotation]:
        """One for each sequence."""
        return [annotation for part in self.parts for annotation in part()]


def annotate(
    sequences: list[Sequence],
    *,
    table: int | None = None,
    model: Model | Mixture | None = None,
    shortest: int = SHORTEST,
    indel_rate: float | None = None,
    tracks: bool = False,
    shipped: Shipped | None = None,
    map_parts: Mapper = map,
) -> Outcome:
    """Find the genes of one assembly, training on it unless a model is given.

    Contigs of different organisms are grouped, and `map_parts` gets the groups to train. Without
    `table`, the genetic code is 11, or 4 or 15 if TGA or TAG is read through. `indel_rate`
    overrules the estimate, and 0 repairs nothing. `tracks` adds the posteriors to the annotations.
    """
    parser = mixtures.Parser(shortest, partial(_called, shortest=shortest, tracks=tracks))
    if isinstance(model, Mixture):
        if indel_rate is not None:
            raise InputError("the model of a mixture holds its indel rates; leave out --indel-rate")
        return _of_mixture(model, _batched(parser, model, sequences))
    shipped = model.shipped if model else shipped or shipped_parameters()
    size, code = sum(map(len, sequences)), model.genetic_code if model else table or USUAL_TABLE
    studied = sequences if size <= batches.LARGEST_GENOME else batches.sample(sequences)
    trainer = default.trainer_for(studied, code, shipped, apart=not shipped.is_of_format_1)
    seed = trainer.seed()
    _check_kind(size, seed.coding_share)
    counts = count_usage(trainer, seed)
    if model is None and is_mixture(counts, same_code=table is not None):
        del trainer, seed
        mixture, found = mixtures.train_mixture(
            studied,
            counts,
            parser=parser,
            shipped=shipped,
            table=table,
            indel_rate=indel_rate,
            annotate=studied is sequences,
            map_groups=map_parts,
        )
        if studied is not sequences:
            return _of_mixture(mixture, _batched(parser, mixture, sequences))
        return _of_mixture(mixture, _finished(found))
    if model is None and table is None:
        trainer, seed = codes.with_best_code(trainer, seed, counts.sum(axis=0))
    if table is None:
        _warn_of_code(code, trainer.assembly.code, counts.sum(axis=0))
    if model and abs(model.trained.gc - trainer.gc) > OTHER_GC:
        warn(
            f"the model is of a genome with {model.trained.gc:.0%} GC, and this one has "
            f"{trainer.gc:.0%}; calls are likely to be better without it"
        )
    if model:
        own, result = model, default.apply(trainer, model.trained, shortest, indel_rate)
    else:
        trained, result = default.train_and_apply(trainer, seed, shortest, indel_rate)
        own = Model(trainer.assembly.code.table, trained, shipped)
    known = result.indels

    def of_batch(batch: list[Sequence]) -> list[Annotation]:
        trainer = default.trainer_for(batch, own.genetic_code, own.shipped, apart=True)
        return parser.report(default.repeat(trainer, own.trained, shortest, known))

    if studied is sequences:
        return Outcome(_finished(parser.report(result)), own, known.estimate, known.repaired)
    parts: list[Job] = [partial(of_batch, batch) for batch in batches.to_parse(sequences)]
    return Outcome(parts, own, known.estimate, known.repaired)


def _finished(found: list[Annotation]) -> list[Job]:
    """Parts that only hand over their annotations, so that workers can share the writing."""
    sizes = (len(annotation.sequence) for annotation in found)
    return [part.copy for part in intervals.batches(found, sizes, batches.BATCH)]


def _batched(parser: mixtures.Parser, model: Mixture, sequences: list[Sequence]) -> list[Job]:
    return [partial(parser.annotate, model, x) for x in batches.to_parse(sequences, mixed=True)]


def _of_mixture(model: Mixture, parts: list[Job]) -> Outcome:
    indels = [group.indels for group in model.groups]
    pooled = Estimate(sum(x.estimate.events for x in indels), sum(x.estimate.bases for x in indels))
    return Outcome(parts, model, pooled, repaired=any(x.repaired for x in indels))


def _warn_of_code(first: int, chosen: GeneticCode, counts: Floats) -> None:
    for codon, table in TABLES.items():
        if chosen.table == table != first:
            other = " (tryptophan); table 25 (glycine) fits too, and --genetic-code 25 selects it"
            warn(
                f"{codon} is read through, so genetic code {table} was chosen{other * (table == 4)}"
            )
        elif chosen.translate(codon) == "*" and read_through(counts, codon) > POSSIBLE:
            warn(
                f"genetic code {chosen.table} was used, but {codon} may be read through; "
                f"compare with --genetic-code {table}"
            )


def _check_kind(size: int, coding_share: float) -> None:
    sparse = (
        f"only {coding_share:.0%} of the sequence looks like unspliced genes, as in a eukaryote "
        "or in raw reads; for a eukaryote, use evigan-combine, and assemble reads first"
    )
    if size > batches.LARGEST_GENOME and coding_share < SPARSE:
        raise InputError(sparse)
    if size >= JUDGED_FROM and coding_share < SPARSE:
        warn(sparse)


def _called(result: Result, shortest: int, tracks: bool) -> list[Annotation]:
    candidates, likely = result.genes.candidates, result.genes.posterior > FAINT
    stretches = candidates.begin[likely], candidates.end[likely], result.genes.posterior[likely]
    found = calls.call_genes(result), calls.suspect_sites(result.linked)
    return _annotations(result.genes.assembly, *found, shortest, stretches if tracks else None)


def annotate_paper(
    sequences: list[Sequence],
    model: PaperModel,
    *,
    shortest: int = SHORTEST,
    tracks: bool = False,
    map_parts: Mapper = map,
) -> Outcome:
    """Find genes with the published method, and a model from `train_paper` or the shipped one.

    `map_parts` gets each strand of each stretch between gaps.
    """
    assembly = Assembly(sequences, genetic_code(model.genetic_code))
    found, at_codon_end = paper.find_genes(assembly, model, map_parts)
    indels = [indel for path in found for indel in path.indels]
    stretches = codon_runs(at_codon_end) if tracks else None
    annotations = _annotations(assembly, found, indels, shortest, stretches)
    return Outcome([lambda: annotations], model, None, True)


def model_from_json(content: Mapping[str, Any]) -> Model | Mixture | PaperModel:
    if content["method"] == "paper":
        return PaperModel.from_json(content)
    return (Mixture if "groups" in content else Model).from_json(content)


def _annotations(
    assembly: Assembly,
    found: Iterable[paths.GenePath],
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
