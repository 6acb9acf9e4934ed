"""The work of evigan-combine: read, call the library, write."""

import argparse
from functools import partial
from typing import Any

from genesuite.cli import checks, gene_outputs
from genesuite.cli.evigan_combine import KINDS, MOST_N_BEST, N_BEST, PROGRAM
from genesuite.cli.running import map_in_order
from genesuite.errors import InputError, UsageError
from genesuite.genes.evidence import MOST_WEIGHT, Source
from genesuite.io.evidence import EvidenceFile, read_evidence
from genesuite.io.formats.model import format_model, read_model
from genesuite.io.reports import table
from genesuite.io.sequences import read_sequences
from genesuite.methods import evigan
from genesuite.methods.evigan import Model, reports


def run(args: argparse.Namespace) -> str:
    _check_options(args)
    files = _files(args)
    gene_outputs.check_outputs(args, args.genome, args.model, *(file.path for file in files))
    model = _read_model(args) if args.model else None
    code = checks.chosen_code(model.genetic_code if model else args.genetic_code or 1)
    genome = read_sequences(args.genome)
    gene_outputs.check_sequences(args, genome)
    saved = {source.name: source.origins for source in model.sources} if model else None
    sources = read_evidence(files, genome, saved, partial(map_in_order, args=args, unit="file"))
    how: dict[str, Any] = {
        "transcripts": args.n_best or (N_BEST if args.isoforms else 1),
        "mapper": partial(map_in_order, args=args, unit="region"),
    }
    if model:
        _check_weights(args.model, model, sources)
        consensus = evigan.combine(genome, sources, model, **how)
    else:
        model, consensus = evigan.annotate(
            genome,
            sources,
            method=args.method,
            table=code.table,
            top=args.top,
            seed=args.seed,
            **how,
        )
    rows, uncertain = reports.source_rows(model, consensus), list(reports.uncertain_rows(consensus))
    used = {name: getattr(args, name) for name in ("method", "isoforms", "top", "n_best", "seed")}

    # Most runs draw nothing, and start sooner without these modules.
    def plot(_: object) -> bytes:
        from genesuite.io.reports.source_plot import format_source_plot

        return format_source_plot(rows, gene_outputs.picture_format(args))

    def add_to_report(*parts: Any) -> None:
        from genesuite.cli.evigan_combine import report

        report.add_to_report(rows, uncertain, *parts)

    gene_outputs.write_annotations(
        args,
        PROGRAM,
        consensus.annotations,
        used | {"genetic_code": code.table, "model": bool(args.model)},
        {"sources": rows, "uncertain_loci": len(uncertain)},
        add_to_report,
        plot=plot,
        sources=lambda _: table.format_records(rows),
        uncertain=lambda _: table.format_table(reports.UNCERTAIN_COLUMNS, uncertain),
        save_model=lambda _: format_model(PROGRAM, evigan.FORMAT_VERSION, model.to_json()),
    )
    called = [locus for _, gene_id, locus in consensus.loci if gene_id]
    records, rejected = (
        sum(c[key] for c in consensus.counts.values()) for key in ("read", "rejected")
    )
    return (
        f"{PROGRAM}: read {sum(map(len, genome)):,} bases and {len(sources)} source(s) "
        f"with {records:,} records, of which {rejected:,} were rejected\n"
        f"{PROGRAM}: found {len(called):,} gene(s), {sum(bool(x.first.partial) for x in called):,} "
        f"partial, with {sum(len(x.transcripts) for x in called):,} transcript(s); "
        f"{len(uncertain):,} loci are uncertain"
    )


def _check_options(args: argparse.Namespace) -> None:
    if not args.evidence and not args.source:
        raise UsageError("give gene predictions or alignments with --evidence FILE...")
    if args.method != "paper" and (args.top or args.n_best):
        raise UsageError("--top and --n-best need --method paper")
    if args.method == "vote" and args.isoforms:
        raise UsageError("--method vote gives no isoforms")
    if args.model and args.top:
        raise UsageError("--top cannot be used with --model, which has its sources chosen")
    if (args.n_best or 0) > MOST_N_BEST:
        raise UsageError(f"--n-best is at most {MOST_N_BEST}")
    if args.genetic_code is not None:
        checks.check_code(args.genetic_code)


def _files(args: argparse.Namespace) -> list[EvidenceFile]:
    files = [EvidenceFile(path) for path in args.evidence]
    for path, name, kind, text in args.source:
        if kind not in ("auto", *KINDS):
            raise UsageError(f"--source: KIND is auto or one of {', '.join(KINDS)}, not {kind!r}")
        try:
            weight = 1.0 if text == "auto" else float(text)
        except ValueError:
            weight = -1.0
        if not 0 <= weight <= MOST_WEIGHT:
            raise UsageError(f"--source: WEIGHT is auto or from 0 to {MOST_WEIGHT}, not {text!r}")
        if args.method != "default" and weight not in (0, 1):
            raise UsageError(f"--method {args.method} has no weights; give auto, or 0 to leave out")
        name, kind = (None if value == "auto" else value for value in (name, kind))
        files.append(EvidenceFile(path, name, kind, weight))
    return files


def _read_model(args: argparse.Namespace) -> Model:
    model = read_model(args.model, PROGRAM, evigan.FORMAT_VERSION, evigan.Model.from_json)
    checks.check_model(args, model.method, model.genetic_code)
    return model


def _check_weights(path: str, model: Model, sources: list[Source]) -> None:
    for saved, given in zip(model.sources, sources, strict=True):
        if given.weight not in (1, saved.weight):
            raise InputError(
                f"{path}: has a weight of {saved.weight:g} for {saved.name}; "
                "give auto, or train again"
            )
