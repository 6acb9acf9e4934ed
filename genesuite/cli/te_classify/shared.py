"""The model, messages and outputs that te-classify's commands share."""

import argparse
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from genesuite.arrays import Bases
from genesuite.cli import checks
from genesuite.cli.gene_outputs import given_paths
from genesuite.cli.running import map_in_order
from genesuite.cli.te_classify import PROGRAM, SPECIES
from genesuite.errors import InputError, UsageError, some, warn
from genesuite.genes.sequence import Sequence
from genesuite.io.formats import model as model_files
from genesuite.io.outputs import write_outputs
from genesuite.io.reports.page import Report
from genesuite.io.reports.rendering import report_writers
from genesuite.io.reports.summary import format_summary
from genesuite.io.sequences import read_sequences
from genesuite.methods import te
from genesuite.methods.mapping import Mapper
from genesuite.methods.te import Calls, Model, PaperModel
from genesuite.methods.te.calls import LONGEST, THRESHOLD, TOO_LONG, UNLIKE
from genesuite.methods.te.classifying import TRUSTED, in_parts, judge
from genesuite.methods.te.taxonomy import LABELS

CALL_COLUMNS = "label", "best", "p_gene", "p_class1", "p_class2", "order", "note"


def threshold(args: argparse.Namespace) -> float:
    usual = 0.0 if args.method == "paper" else THRESHOLD
    return usual if args.threshold is None else float(args.threshold)


def write(
    args: argparse.Namespace, report: Callable[[], Report], **writers: Callable[[], bytes]
) -> None:
    writers |= report_writers(report, _chosen(args), args.warnings)
    write_outputs({path: writers[name]() for name, path in given_paths(args).items()})


def model_file(args: argparse.Namespace) -> str | None:
    """None for a shipped model. Its name wins over a file's, which ./fly would name."""
    return None if args.model is None or args.model.lower() in SPECIES else str(args.model)


def optional_model(args: argparse.Namespace) -> Model | PaperModel | None:
    """Also settles args.method and args.genetic_code."""
    if args.model is None:
        if args.method == "paper" or getattr(args, "model_only", False):
            raise UsageError("--method paper and --model-only need --model")
        args.method = "default"
        args.genetic_code = checks.chosen_code(
            1 if args.genetic_code is None else args.genetic_code
        ).table
        return None
    model = read_model(args)
    if args.genetic_code not in (None, model.genetic_code):
        raise InputError(
            f"{args.model}: was trained with genetic code {model.genetic_code}; "
            "leave out --genetic-code"
        )
    args.genetic_code = model.genetic_code
    return model


def judged(
    args: argparse.Namespace,
    model: Model | PaperModel | None,
    sequences: list[Bases],
    genome: list[Sequence] | None = None,
) -> Calls:
    """`genome` serves where there is no --genome."""
    work = mapper(args, "batch")
    of_species = in_parts(model.classify, sequences, work) if model else None
    if of_species and (args.model_only or args.method == "paper"):
        if args.genome:
            raise UsageError("--genome is of no use to a model alone; leave it out")
        # A model's own species has about 1% of these.
        if (unlike := int((of_species.doubts == UNLIKE).sum())) > 5 + 0.1 * len(sequences):
            warn(
                f"{unlike:,} of {len(sequences):,} sequences are unlike all that the model knows; "
                "if it is for another species, trust no label, and leave out --model"
            )
        return of_species
    genome = read_sequences(args.genome) if args.genome else genome
    found = judge(sequences, of_species, genome, args.genetic_code, work)
    if found.trust is not None and found.trust < TRUSTED:
        warn(f"{args.model}: has little say, since it seems to be for another species")
    return found.calls


def read_model(args: argparse.Namespace) -> Model | PaperModel:
    """Also settles args.method."""
    if (path := model_file(args)) is None:
        model = te.shipped(args.model.lower(), args.method or "default")
    elif path != "-" and not os.path.exists(path):
        raise InputError(
            f"{path}: no such model; give a file from {PROGRAM} train, or {', '.join(SPECIES)}"
        )
    else:
        model = model_files.read_model(path, PROGRAM, te.FORMAT_VERSION, te.from_json)
    method = "paper" if isinstance(model, te.PaperModel) else "default"
    if args.method not in (None, method):
        raise InputError(f"{path}: was trained with --method {method}; leave out --method")
    args.method = method
    if method == "paper" and (getattr(args, "hits", None) or getattr(args, "gene_hits", None)):
        raise UsageError("hits need the default method; the paper's uses composition alone")
    return model


def mapper(args: argparse.Namespace, unit: str) -> Mapper:
    return partial(map_in_order, args=args, unit=unit)


def call_cells(calls: Calls, least: float) -> list[tuple[object, ...]]:
    """The CALL_COLUMNS of each sequence."""
    columns = calls.best, calls.probabilities.tolist(), calls.order_names(least), calls.notes(least)
    return [
        (label, LABELS[best], *chances, order or "", note)
        for label, best, chances, order, note in zip(calls.labels(least), *columns, strict=True)
    ]


def last_columns(calls: Calls, least: float) -> dict[str, list[Any]]:
    """What follows the other columns of a table of calls."""
    return {
        "p_noncoding": calls.noncoding.tolist(),
        "basis": calls.grounds(),
        "classification": calls.classifications(least),
    }


def warn_of_doubts(names: list[str], calls: Calls) -> None:
    if long := [name for name, doubt in zip(names, calls.doubts, strict=True) if doubt == TOO_LONG]:
        warn(
            f"over {LONGEST:,} bases are too long for one element, so these get no label: "
            f"{some(long, 3)}; use {PROGRAM} segment for a genome"
        )


def tally(labels: Iterable[str], names: Iterable[str]) -> dict[str, int]:
    counts = Counter(labels)
    return {name: counts[name] for name in names}


def listed(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def two_lines(first: str, second: str) -> str:
    return f"{PROGRAM}: {first}\n{PROGRAM}: {second}"


def summary(args: argparse.Namespace, **content: object) -> bytes:
    return format_summary(PROGRAM, _chosen(args), **content)


def _chosen(args: argparse.Namespace) -> dict[str, object]:
    names = "method", "genetic_code", "seed", "te_order", "gene_order", "terminal_state"
    chosen = {name: getattr(args, name) for name in names if getattr(args, name, None) is not None}
    if getattr(args, "model", None):
        chosen["model"] = "file" if model_file(args) else args.model.lower()
    if "threshold" in args:
        chosen["threshold"] = threshold(args)
    return chosen
