"""The work of ecoli-hmm: read, call the library, write."""

import argparse
from dataclasses import replace
from functools import partial

from genesuite.cli import checks, gene_outputs
from genesuite.cli.ecoli_hmm import PROGRAM, report
from genesuite.cli.running import map_in_order
from genesuite.errors import InputError, UsageError
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence as Contig
from genesuite.io.formats import bed
from genesuite.io.formats.model import format_model, read_model
from genesuite.io.sequences import read_sequences, warn_of_overlapping_ends
from genesuite.io.text import label
from genesuite.methods import ecoli
from genesuite.methods.ecoli import Mixture, Model, Outcome, PaperModel

LONGEST_RECORD = 50_000_000
MOST_BASES = {"default": 5_000_000_000, "paper": 100_000_000}


def run(args: argparse.Namespace) -> str:
    if args.method == "default" and (args.train or args.intergenic):
        raise UsageError("--train and --intergenic need --method paper; the default trains itself")
    if args.method == "paper" and args.indel_rate is not None:
        raise UsageError("--indel-rate needs the default method")
    if args.model and (args.train or args.intergenic):
        raise UsageError("--model cannot be used with --train or --intergenic")
    if args.method == "paper" and not args.model:
        args.intergenic = args.intergenic or "complex"
    gene_outputs.check_outputs(args, args.genome, args.train, args.model)
    if args.genetic_code is not None:
        checks.chosen_code(args.genetic_code)
    sequences = _read_assembly(args)
    model = _read_model(args) if args.model else None
    is_small = sum(map(len, sequences)) <= gene_outputs.LONGEST_WITH_POSTERIORS
    shared = {"shortest": args.min_length, "tracks": bool(args.bigwig or (args.plot and is_small))}
    if args.method == "paper":
        outcome = ecoli.annotate_paper(
            sequences,
            model if isinstance(model, ecoli.PaperModel) else _paper_model(args, sequences),
            map_parts=lambda parse, strands: map_in_order(parse, strands, args, "strand"),
            **shared,
        )
    else:
        assert not isinstance(model, ecoli.PaperModel)
        chosen = {"table": args.genetic_code, "indel_rate": args.indel_rate}
        try:
            outcome = ecoli.annotate(
                sequences,
                model=model,
                map_parts=lambda train, groups: map_in_order(train, groups, args, "group"),
                **chosen,
                **shared,
            )
        except InputError as error:
            raise InputError(f"{label(args.genome)}: {error}") from None
    parts = map_in_order(
        lambda part: gene_outputs.prepare(args, PROGRAM, part()), outcome.parts, args, "part"
    )
    names = "method", "genetic_code", "circular", "min_length", "indel_rate", "intergenic"
    summary = gene_outputs.write_prepared(
        args,
        PROGRAM,
        parts,
        {name: getattr(args, name) for name in names}
        | {"model": bool(args.model), "train": bool(args.train)},
        _findings(outcome),
        partial(report.add_to_report, outcome),
        indels=bed.format_sites,
        save_model=lambda _: format_model(PROGRAM, ecoli.FORMAT_VERSION, outcome.model.to_json()),
    )
    if outcome.indels is None:
        return summary
    rate, low, high = (f"{1e6 * x:,.0f}" for x in (outcome.indels.rate, *outcome.indels.bounds))
    action = "repaired" if outcome.repaired else "not repaired"
    if isinstance(outcome.model, Mixture):
        groups = outcome.model.groups
        tables = ", ".join(map(str, sorted({group.genetic_code for group in groups})))
        summary += f"; a mixture of {len(groups)} groups, with genetic code(s) {tables}"
        action += f" in {sum(group.indels.repaired for group in groups)}" * outcome.repaired
    return f"{summary}; about {rate} ({low} to {high}) indels per Mb, {action}"


def _findings(outcome: Outcome) -> dict[str, object]:
    found: dict[str, object] = {"genetic_code": outcome.model.genetic_code}
    if outcome.indels is not None:
        found |= _rate_findings(outcome.indels)
    found["indels_repaired"] = outcome.repaired
    if isinstance(outcome.model, Mixture):
        found["groups"] = [
            {"group": number, "genetic_code": group.genetic_code, "gc": round(group.trained.gc, 3)}
            | _rate_findings(group.indels.estimate)
            | {"indels_repaired": group.indels.repaired}
            for number, group in enumerate(outcome.model.groups, 1)
        ]
    return found


def _rate_findings(estimate: ecoli.Estimate) -> dict[str, object]:
    rate, *bounds = (float(f"{x:.3g}") for x in (estimate.rate, *estimate.bounds))
    return {"indel_rate": rate, "indel_rate_interval": bounds}


def _read_assembly(args: argparse.Namespace) -> list[Contig]:
    def check_size(name: str, own: int, total: int) -> None:
        if own > LONGEST_RECORD:
            raise InputError(
                f"{label(args.genome)}: {name} has over {LONGEST_RECORD:,} bases, so it is of no "
                "bacterium or archaeon; for a eukaryote, use evigan-combine"
            )
        if total > MOST_BASES[args.method]:
            raise InputError(
                f"{label(args.genome)}: over {MOST_BASES[args.method]:,} bases are too many for "
                "one run; split the contigs, or for a eukaryote use evigan-combine"
            )

    sequences = read_sequences(args.genome, args.circular, check_size)
    gene_outputs.check_sequences(args, sequences)
    warn_of_overlapping_ends(sequences)
    return sequences


def _read_model(args: argparse.Namespace) -> Model | Mixture | PaperModel:
    model = read_model(args.model, PROGRAM, ecoli.FORMAT_VERSION, ecoli.model_from_json)
    method = "paper" if isinstance(model, ecoli.PaperModel) else "default"
    checks.check_model(args, method, model.genetic_code)
    return model


def _paper_model(args: argparse.Namespace, sequences: list[Contig]) -> PaperModel:
    code = genetic_code(args.genetic_code or 11)
    if not args.train:
        return replace(ecoli.shipped_paper_model(args.intergenic), genetic_code=code.table)
    from genesuite.io.annotations import read_annotations  # most runs start sooner without it

    annotations = read_annotations(args.train, code, sequences, prefer_own=True)
    try:
        return ecoli.train_paper(annotations, args.intergenic)
    except InputError as error:
        raise InputError(f"{label(args.train)}: {error}") from None
