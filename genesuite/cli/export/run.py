"""The work of `genesuite export`."""

import argparse
from collections.abc import Callable
from functools import cache

from genesuite.cli.checks import chosen_code
from genesuite.cli.export import OUTPUTS
from genesuite.errors import InputError, UsageError, warn
from genesuite.io.export import gff, naming, proteins, submission
from genesuite.io.export.collecting import collect
from genesuite.io.export.records import HYPOTHETICAL, Record, number_genes
from genesuite.io.outputs import check_paths, write_outputs
from genesuite.io.sequences import read_sequences
from genesuite.io.text import label
from genesuite.io.tracks.reading import read_features

DATABASE = "genesuite"  # of protein IDs, without a locus-tag prefix to stand for the submitter


def run(args: argparse.Namespace) -> str:
    given = {name: getattr(args, name.replace("-", "_")) for name in ("output", *OUTPUTS)}
    paths = {name: path for name, path in given.items() if path}
    if args.subjects and not args.hits:
        raise UsageError("--subjects describes the subjects of --hits; give both")
    inputs = [args.annotation, args.genome, args.subjects, *args.hits]
    check_paths(list(paths.values()), list(filter(None, inputs)))

    records = _read(args)
    if args.locus_tag:
        number_genes(records, args.locus_tag)
    subjects = naming.read_subjects(args.subjects) if args.subjects else {}
    limits = naming.Limits(identity=args.min_identity, coverage=args.min_coverage)
    naming.name_products(records, args.hits, subjects, limits)

    writers = _writers(records, args)
    write_outputs({path: writers[name]() for name, path in paths.items()})
    return _summary(records, len(paths))


def _read(args: argparse.Namespace) -> list[Record]:
    code, source = chosen_code(args.genetic_code or 1), label(args.annotation)
    genome = read_sequences(args.genome) if args.genome else None
    drawn = read_features(args.annotation, code, genome, args.circular)
    if not genome and not any(own.sequence.letters.strip("N") for own in drawn):
        raise InputError(f"{source}: holds no bases; add the genome with --genome")
    stated = {feature.table for own in drawn for feature in own.features} - {None}
    if args.genetic_code and (others := stated - {args.genetic_code}):
        tables = ", ".join(sorted(map(str, others)))
        warn(f"{source}: genes that state genetic code {tables} keep it, despite --genetic-code")
    return collect(drawn, code, source)


def _writers(records: list[Record], args: argparse.Namespace) -> dict[str, Callable[[], bytes]]:
    source = submission.Source(args.organism, args.mol_type)
    flat = cache(lambda: submission.flat_features(records, source))
    return {
        "output": lambda: gff.format_gff3(records, with_fasta=args.with_fasta),
        "tbl": lambda: submission.format_tbl(records, args.locus_tag or DATABASE),
        "fsa": lambda: submission.format_fsa(records, source),
        "genbank": lambda: submission.format_flat(records, flat(), source, "genbank"),
        "embl": lambda: submission.format_flat(records, flat(), source, "embl"),
        "gtf": lambda: gff.format_gtf(records),
        "pangenome": lambda: gff.format_pangenome(records),
        "proteins": lambda: proteins.format_fasta(records, translated=True),
        "cds": lambda: proteins.format_fasta(records, translated=False),
        "prodigal-proteins": lambda: proteins.format_prodigal_proteins(records),
        "prodigal-gff": lambda: proteins.format_prodigal_gff(records),
    }


def _summary(records: list[Record], n_files: int) -> str:
    transcripts = [own for record in records for own in record.transcripts()]
    whole = [own for own in transcripts if not own.defect]
    named = sum(own.product != HYPOTHETICAL for own in whole)
    n_genes = sum(locus.is_gene for record in records for locus in record.loci)
    return (
        f"genesuite export: wrote {n_genes:,} gene(s) on {len(records):,} sequence(s) "
        f"to {n_files} file(s)\n"
        f"genesuite export: {named:,} of {len(whole):,} protein(s) have a name; "
        f"{len(transcripts) - len(whole):,} CDS became /pseudo"
    )
