"""The work of markov-orf: read, call the library, write."""

import argparse
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from genesuite.cli import checks, gene_outputs
from genesuite.cli.markov_orf import PROGRAM, report
from genesuite.cli.running import map_in_order
from genesuite.errors import InputError, UsageError, some, warn
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence as Genome
from genesuite.io.sequences import read_sequences, warn_of_overlapping_ends
from genesuite.io.text import label
from genesuite.methods import markov
from genesuite.signals.recoding import TABLES

Job = tuple[list[Genome], Callable[[Genome], Annotation]]

UNUSUAL_LENGTH, MAX_LENGTH = 3_000_000, 15_000_000
SURE_HOST = 0.75
# Each method's own options, with their defaults.
OWN_OPTIONS: dict[str, dict[str, object]] = {
    "default": {"host": "auto", "min_length": 60},
    "paper": {"order": 2, "regions": "orf", "matrices": 1, "train": None},
}


def run(args: argparse.Namespace) -> str:
    for method, own in OWN_OPTIONS.items():
        for name, default in own.items():
            if getattr(args, name) is None:
                setattr(args, name, default)
            elif method != args.method:
                raise UsageError(f"--{name.replace('_', '-')} needs --method {method}")
    gene_outputs.check_outputs(args, args.genomes, args.train)
    genomes, annotate = _paper(args) if args.method == "paper" else _default(args)
    gene_outputs.check_sequences(args, genomes)
    drawn = gene_outputs.drawn_names(genomes)

    def finished(genome: Genome) -> tuple[gene_outputs.Prepared, Mapping[str, object]]:
        found = gene_outputs.only_needed(annotate(genome), args)
        return gene_outputs.prepare(args, PROGRAM, [found], drawn=drawn), found.details

    parts, details = zip(*map_in_order(finished, genomes, args, "genome"), strict=True)
    results = zip(genomes, parts, details, strict=True)
    _report_findings({genome.name: own for genome, part, own in results if part.totals["genes"]})
    names = "method", "genetic_code", "circular", *OWN_OPTIONS[args.method]
    used = {name: getattr(args, name) for name in names if name != "train"}
    used |= {"train": bool(args.train)} if args.method == "paper" else {}
    summary = gene_outputs.write_prepared(
        args,
        PROGRAM,
        list(parts),
        used,
        {},
        report.add_to_report,
    )
    hosts = [own.get("host") for own in details]
    counts = [f"{hosts.count(h):,} {h}" for h in ("prokaryote", "eukaryote") if h in hosts]
    return f"{summary}; host(s): {', '.join(counts)}" if counts else summary


def _default(args: argparse.Namespace) -> Job:
    if args.genetic_code is not None:
        checks.chosen_code(args.genetic_code)
    genomes = read_sequences(args.genomes, args.circular, partial(_check_size, args))
    _warn_of_lengths(genomes)
    warn_of_overlapping_ends(genomes)
    drawn = gene_outputs.drawn_names(genomes)

    def annotate(genome: Genome) -> Annotation:
        return markov.annotate(
            genome,
            host=None if args.host == "auto" else args.host,
            table=args.genetic_code,
            shortest=args.min_length,
            tracks=gene_outputs.needs_tracks(args, genome, drawn),
        )

    return genomes, annotate


def _check_size(args: argparse.Namespace, name: str, bases: int, _: int) -> None:
    if bases > MAX_LENGTH:
        raise InputError(
            f"{label(args.genomes)}: {name} has over {MAX_LENGTH:,} bases, so it is no virus; "
            "for a eukaryote use evigan-combine, and for a bacterium ecoli-hmm"
        )


def _warn_of_lengths(genomes: list[Genome]) -> None:
    if long := [genome.name for genome in genomes if len(genome) > UNUSUAL_LENGTH]:
        warn(f"{some(long)}: longer than any known virus; for a bacterium, use ecoli-hmm")


def _report_findings(found: Mapping[str, Mapping[str, Any]]) -> None:
    """From the details of each genome that has genes."""
    for codon, table in TABLES.items():
        if names := [name for name, own in found.items() if own.get("recoded_stop") == codon]:
            other = "; table 25 (glycine) fits too" if table == 4 else ""
            warn(f"{some(names)}: {codon} is read through, so genetic code {table} was used{other}")
        if names := [name for name, own in found.items() if own.get("suspect_stop") == codon]:
            warn(
                f"{some(names)}: {codon} was taken as a stop, but some genes may read through it; "
                f"compare with --genetic-code {table}"
            )
    if sparse := [name for name, own in found.items() if own.get("sparse_genes")]:
        warn(
            f"{some(sparse)}: genes are far sparser than in a virus; check the genetic code, "
            "and for a eukaryote's own DNA use evigan-combine"
        )
    if unsure := [n for n, own in found.items() if own.get("host_probability", 1) < SURE_HOST]:
        warn(f"{some(unsure)}: the genes leave the host in doubt; if you know it, set --host")


def _read_for_paper(args: argparse.Namespace) -> tuple[list[Genome], list[Annotation]]:
    """The genomes, and the annotations to train on. The default starts sooner without readers."""
    from genesuite.io.annotated_genomes import read_annotated_genomes
    from genesuite.io.annotations import read_annotations

    code = checks.chosen_code(11 if args.genetic_code is None else args.genetic_code)
    if not args.train:
        known = read_annotated_genomes(
            args.genomes,
            code,
            args.circular,
            lambda name, size: _check_size(args, name, size, size),
        )
        return [annotation.sequence for annotation in known], known
    genomes = read_sequences(args.genomes, args.circular, partial(_check_size, args))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*holds no CDS")  # it will be an error
        return genomes, read_annotations(args.train, code, genomes, args.circular, prefer_own=True)


def _paper(args: argparse.Namespace) -> Job:
    genomes, known = _read_for_paper(args)
    for genome in genomes:
        _check_size(args, genome.name, len(genome), 0)
    _warn_of_lengths(genomes)
    known, source = [a for a in known if a.genes], label(args.train or args.genomes)
    if not known:
        cause = "holds" if genomes else "is not GenBank, so it holds"
        raise InputError(
            f"{source}: {cause} no CDS for --method paper to train on; "
            "give annotated GenBank or --train, or use the default method"
        )
    algorithm = markov.Algorithm(args.order, args.regions, args.matrices)
    try:
        models = {a.sequence.name: markov.train_paper([a], algorithm) for a in known}
    except InputError as error:
        raise InputError(f"{source}: {error}") from None
    if others := [genome.name for genome in genomes if genome.name not in models]:
        warn(f"{some(others)}: not annotated, so scored with chains of {some(list(models))}")
        models |= dict.fromkeys(others, markov.train_paper(known, algorithm))

    def annotate(genome: Genome) -> Annotation:
        tracks = bool(args.bigwig or args.plot)
        return markov.annotate_paper(genome, known[0].code, models[genome.name], tracks=tracks)

    return genomes, annotate
