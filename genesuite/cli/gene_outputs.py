"""The outputs that every gene finder offers."""

import argparse
import itertools
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from genesuite.cli.options import PICTURES, REPORTS
from genesuite.cli.running import map_in_order
from genesuite.errors import UsageError
from genesuite.genes.gene import Annotation
from genesuite.genes.sequence import Sequence
from genesuite.io.formats import bed, bigwig, fasta, gff3
from genesuite.io.formats.genbank_writer import format_genbank
from genesuite.io.outputs import check_paths, write_outputs
from genesuite.io.reports import summary, table
from genesuite.io.reports.digest import MOST_DRAWN, Digest, digest_of, joined
from genesuite.io.reports.page import Report
from genesuite.io.reports.rendering import report_writers

if TYPE_CHECKING:
    from genesuite.io.reports.maps.common import Curve

Writer = Callable[[list[Annotation]], bytes]
ReportPart = Callable[[Report, Digest], None]  # adds what a tool has to say to the shared report

LONGEST_WITH_POSTERIORS = 500_000  # bases; a longer sequence has too many genes to draw singly
MANY_GENES = 20_000  # from here, it pays to share the writing among workers
WRITING_PARTS = 100  # into which the sequences are then divided, so that workers end together
TRACK_DECIMALS = 3  # of a probability in --bigwig
OTHER_PICTURES = ".jpg", ".jpeg", ".tif", ".tiff", ".eps"


def check_outputs(args: argparse.Namespace, *inputs: str | None) -> None:
    check_paths(list(given_paths(args).values()), [path for path in inputs if path is not None])
    if given_paths(args).get("plot", "").lower().endswith(OTHER_PICTURES):
        raise UsageError("--plot writes SVG, PDF or PNG; end the name in .svg, .pdf or .png")


def check_sequences(args: argparse.Namespace, sequences: Iterable[Sequence]) -> None:
    """Refuse before the work what an output could not hold after it."""
    if args.bigwig:
        bigwig.check_names([sequence.name for sequence in sequences], "bigWig")


def picture_format(args: argparse.Namespace) -> str:
    ending = (args.plot or "").lower().rpartition(".")[2]
    return args.plot_format or (ending if ending in PICTURES else "svg")


def drawn_names(sequences: Iterable[Sequence]) -> set[str]:
    """The sequences whose genes a map may show one by one."""
    first = itertools.islice(sequences, MOST_DRAWN)
    return {sequence.name for sequence in first if len(sequence) <= LONGEST_WITH_POSTERIORS}


def needs_tracks(args: argparse.Namespace, sequence: Sequence, drawn: Collection[str]) -> bool:
    """Whether any output shows this sequence's posteriors, which take time to work out."""
    return bool(args.bigwig or (args.plot and sequence.name in drawn))


def only_needed(annotation: Annotation, args: argparse.Namespace) -> Annotation:
    """Let go of posteriors that no output will show. They take most of a run's memory."""
    return replace(
        annotation,
        coding=annotation.coding.rounded(TRACK_DECIMALS)
        if args.bigwig and annotation.coding
        else None,
        frames=annotation.frames if args.plot else {},
    )


class Prepared(NamedTuple):
    """What the outputs need of some annotations. A worker sends this back faster than genes."""

    texts: dict[str, bytes]  # their share of each output whose shares are joined end to end
    totals: dict[str, int]
    sequences: list[dict[str, object]]  # for the summary
    annotations: list[Annotation]  # if any other output is wanted
    digest: Digest | None  # for the map and the report


def prepare(
    args: argparse.Namespace,
    program: str,
    found: list[Annotation],
    own: Collection[str] = (),
    drawn: Collection[str] | None = None,
) -> Prepared:
    """`own` names outputs that the tool writes in another way.

    With many small parts, `drawn_names` of the whole input saves keeping the genes of each.
    """
    writers: dict[str, Writer] = {
        "output": lambda found: gff3.format_part(found, program),
        "bed": bed.format_bed,
        "proteins": fasta.format_proteins,
        "cds": fasta.format_cds,
        "table": table.format_gene_rows,
        "genbank": lambda found: format_genbank(found, program),
    }
    wanted = given_paths(args).keys()
    texts = {name: writers[name](found) for name in wanted if name in writers and name not in own}
    digest = None
    if args.plot or args.report or args.report_text:
        digest = digest_of(
            found, drawn_names(a.sequence for a in found) if drawn is None else drawn
        )
    return Prepared(
        texts=texts,
        totals=summary.totals(found),
        sequences=summary.by_sequence(found) if args.summary else [],
        annotations=found if wanted - {*texts, "summary", "plot", *REPORTS} else [],
        digest=digest,
    )


def write_annotations(
    args: argparse.Namespace,
    program: str,
    annotations: list[Annotation],
    options: Mapping[str, object],
    findings: Mapping[str, object],
    add_to_report: ReportPart,
    curves: Mapping[str, "Curve"] | None = None,
    **own: Writer,
) -> str:
    """Write every output that was asked for, and return the two-line summary."""
    many = sum(len(annotation.genes) for annotation in annotations) >= MANY_GENES
    size = len(annotations) // (WRITING_PARTS if many else 1) + 1
    groups = [annotations[first : first + size] for first in range(0, len(annotations) or 1, size)]
    parts = map_in_order(
        lambda group: prepare(args, program, group, own)._replace(annotations=[]),
        groups,
        args,
        "part",
    )
    parts[0] = parts[0]._replace(annotations=annotations)
    return write_prepared(args, program, parts, options, findings, add_to_report, curves, **own)


def write_prepared(
    args: argparse.Namespace,
    program: str,
    parts: list[Prepared],
    options: Mapping[str, object],
    findings: Mapping[str, object],
    add_to_report: ReportPart,
    curves: Mapping[str, "Curve"] | None = None,
    **own: Writer,
) -> str:
    """The same for annotations that were prepared as they were made."""
    totals = {name: sum(part.totals[name] for part in parts) for name in parts[0].totals}
    sequences = [row for part in parts for row in part.sequences]
    digest = joined(part.digest for part in parts if part.digest)

    # Most runs draw nothing, and start sooner without these modules.
    def plot() -> bytes:
        from genesuite.io.reports.maps import format_map

        return format_map(digest, picture_format(args), curves)

    def built() -> Report:
        from genesuite.io.reports.gene_report import gene_report

        report = gene_report(program, digest, totals)
        add_to_report(report, digest)
        return report

    writers: dict[str, Writer] = {
        "bigwig": bigwig.format_bigwig,
        "plot": lambda _: plot(),
        "summary": lambda _: summary.format_summary(
            program, options, **findings, totals=totals, sequences=sequences
        ),
        **own,
    }

    reports = report_writers(built, options, args.warnings)

    def content(name: str) -> bytes:
        if name in reports:
            return reports[name]()
        if name in writers:
            return writers[name]([annotation for part in parts for annotation in part.annotations])
        texts = (part.texts.pop(name) for part in parts)
        if name == "output":
            return gff3.joined(texts)
        return b"".join([table.GENE_HEADER if name == "table" else b"", *texts])

    write_outputs({path: content(name) for name, path in given_paths(args).items()})
    return (
        "{program}: read {sequences:,} sequence(s), {bases:,} bases\n"
        "{program}: found {genes:,} gene(s): {partial:,} partial, "
        "{frameshifted:,} frameshifted, {flagged:,} flagged"
    ).format(program=program, **totals)


def given_paths(args: argparse.Namespace) -> dict[str, str]:
    return {name: path for name in args.outputs if (path := getattr(args, name)) is not None}
