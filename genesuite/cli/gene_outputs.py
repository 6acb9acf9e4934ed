"""The outputs that every gene finder offers."""

import argparse
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from genesuite.cli.running import map_in_order
from genesuite.errors import UsageError
from genesuite.io.outputs import check_paths, write_outputs

if TYPE_CHECKING:
    from genesuite.genes.gene import Annotation

Writer = Callable[[list["Annotation"]], bytes]

MANY_GENES = 20_000
EXTRAS = {
    "bed": "genes as BED12",
    "proteins": "translations as FASTA",
    "cds": "coding sequences as FASTA",
    "table": "genes as a tab-separated table",
    "bigwig": "each base's probability of coding, as bigWig",
    "plot": "genes in their reading frames, with the posterior",
    "summary": "counts and options as JSON",
}


def add_outputs(parser: argparse.ArgumentParser, **own: str) -> None:
    """Add the shared outputs, and a tool's own, given as name and help text."""
    group = parser.add_argument_group("outputs")
    group.add_argument(
        "-o", "--output", default="-", metavar="FILE", help="GFF3 (default: standard output)"
    )
    for name, text in (EXTRAS | own).items():
        group.add_argument(f"--{name.replace('_', '-')}", metavar="FILE", help=text)
    group.add_argument(
        "--plot-format", choices=("svg", "png"), help="default: png for a name in .png, else svg"
    )
    parser.set_defaults(outputs=("output", *EXTRAS, *own))


def check_outputs(args: argparse.Namespace, *inputs: str | None) -> None:
    check_paths(list(_paths(args).values()), [path for path in inputs if path is not None])
    if (args.plot or "").lower().endswith((".pdf", ".jpg", ".jpeg", ".tif", ".tiff", ".eps")):
        raise UsageError("--plot writes SVG or PNG; end the name in .svg or .png")


def picture_format(args: argparse.Namespace) -> str:
    return args.plot_format or ("png" if (args.plot or "").lower().endswith(".png") else "svg")


def only_needed(annotation: "Annotation", args: argparse.Namespace) -> "Annotation":
    """Let go of posteriors that no output will show. They take most of a run's memory."""
    return replace(
        annotation,
        coding=annotation.coding.rounded(3) if args.bigwig and annotation.coding else None,
        frames=annotation.frames if args.plot else {},
    )


def write_annotations(
    args: argparse.Namespace,
    program: str,
    annotations: list["Annotation"],
    options: Mapping[str, object],
    findings: Mapping[str, object],
    **own: Writer,
) -> str:
    """Write every output that was asked for, and return the two-line summary."""
    from genesuite.io import bed, bigwig, fasta, gff3, plot, summary, table

    totals = summary.totals(annotations)

    def in_parts(of_sequence: Callable[["Annotation"], bytes], head: bytes = b"") -> Writer:
        """Workers share the writing of a file that is long enough to pay for their start."""
        many = totals["transcripts"] >= MANY_GENES
        how = argparse.Namespace(quiet=args.quiet, threads=args.threads if many else 1)
        return lambda found: b"".join([head, *map_in_order(of_sequence, found, how, "sequence")])

    writers: dict[str, Writer] = {
        "output": in_parts(lambda a: gff3.format_sequence(a, program), gff3.HEADER),
        "bed": bed.format_bed,
        "proteins": in_parts(lambda a: fasta.format_proteins([a])),
        "cds": in_parts(lambda a: fasta.format_cds([a])),
        "table": table.format_genes,
        "bigwig": bigwig.format_bigwig,
        "plot": lambda found: plot.format_plot(found, picture_format(args)),
        "summary": lambda found: summary.format_summary(
            program, options, **findings, totals=totals, sequences=summary.by_sequence(found)
        ),
        **own,
    }
    write_outputs({path: writers[name](annotations) for name, path in _paths(args).items()})
    return (
        "{program}: read {sequences:,} sequence(s), {bases:,} bases\n"
        "{program}: found {genes:,} gene(s): {partial:,} partial, "
        "{frameshifted:,} frameshifted, {flagged:,} flagged"
    ).format(program=program, **totals)


def _paths(args: argparse.Namespace) -> dict[str, str]:
    return {name: path for name in args.outputs if (path := getattr(args, name)) is not None}
