"""The part of the report that all gene finders share. Each tool's report.py adds its own."""

import heapq
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from genesuite.genes.gene import Gene
from genesuite.io.reports import maps
from genesuite.io.reports.digest import SURE, Digest, gene_name, marks_of
from genesuite.io.reports.flags import MEANINGS
from genesuite.io.reports.maps import as_text
from genesuite.io.reports.maps.common import bases
from genesuite.io.reports.page import Bars, Picture, Report, Step, Table, counted, histogram

MOST_GENES_LISTED = 100  # if there are no more, all are listed
MOST_SEQUENCES_LISTED = 50
_PROBABILITIES = {
    "0.99 or more": 0.99,
    "0.9 to 0.99": 0.9,
    f"{SURE} to 0.9": SURE,
    f"below {SURE}": 0,
}
_LENGTHS = {"1,000 or more": 1000, "300 to 999": 300, "100 to 299": 100, "below 100": 0}  # codons
_GENE_HEADER = "ID", "name", "start", "end", "strand", "codons", "probability", "remarks"

STEPS = [
    Step(
        "Name the proteins: search them with BLASTP or DIAMOND, and give the hits to export, "
        "which also writes the files that NCBI and ENA take.",
        "genesuite export genes.gff3 --genome GENOME --hits hits.tsv --tbl genes.tbl",
    ),
    Step(
        "Look at the listed genes in JBrowse or IGV, beside any evidence that you have.",
        "genesuite tracks genes.gff3 --genome GENOME --bgzip genes.gff3.gz",
    ),
]


def gene_report(program: str, digest: Digest, totals: Mapping[str, int]) -> Report:
    headline = (
        f"{counted(totals['genes'], 'gene')} in {counted(totals['sequences'], 'sequence')} "
        f"({bases(totals['bases'])})."
    )
    if digest.doubtful:
        headline += f" {digest.doubtful:,} {'needs' if digest.doubtful == 1 else 'need'} a look."
    report = Report(program, headline, _facts(digest, totals))
    if totals["genes"]:
        _add_genes(report, digest)
        report.steps = list(STEPS)
    else:
        report.cautions = ["No gene was found, which may be a fault of the input or the options."]
        report.steps = [Step("Check the genetic code, and that this tool suits the organism.")]
    if len(digest.sequences) > 1:
        report.found.append(_sequence_table(digest))
    if totals["partial"]:
        report.cautions.append(
            f"Partial: {counted(totals['partial'], 'protein')}, whose start or stop codon was not "
            "found, as at the end of a sequence or at a gap."
        )
    return report


def _facts(digest: Digest, totals: Mapping[str, int]) -> dict[str, object]:
    facts: dict[str, object] = {}
    if len(digest.sequences) == 1:
        [only] = digest.sequences
        facts["Sequence"] = f"{only.name} ({'circular' if only.circular else 'linear'})"
    facts["Genes"] = totals["genes"]
    if totals["transcripts"] != totals["genes"]:
        facts["Transcripts"] = totals["transcripts"]
    facts |= {name.capitalize(): totals[name] for name in ("partial", "frameshifted", "flagged")}
    if totals["genes"]:
        facts["Genes per kb"] = f"{1000 * totals['genes'] / totals['bases']:.3g}"
        facts["Median length"] = f"{int(np.median(digest.genes.length)) // 3:,} codons"
    return facts | {"Genetic code": sorted({row.code for row in digest.sequences})}


def _add_genes(report: Report, digest: Digest) -> None:
    # The picture is the same whether or not --plot has had the posteriors worked out.
    plain = {name: replace(own, frames={}, regions=()) for name, own in digest.drawn.items()}
    # Below an overview, panels of the first sequences would only bury the rest of the page.
    mapped = replace(digest, drawn={} if maps.needs_overview(digest) else plain)
    svg = partial(maps.format_map, mapped, "svg")
    note = "A number after a label is the gene's probability, if below 1."
    note = note if maps.labelled_sequences(mapped) else ""
    report.found.append(Picture("Map", svg, note, as_text.gene_map(digest)))
    genes = digest.genes
    if len(genes.left) <= MOST_GENES_LISTED and len(digest.drawn) == len(digest.sequences):
        named = (pair for own in digest.drawn.values() for pair in own.named_genes())
        report.found.append(_gene_table("Genes", list(named)))
    else:
        report.found.append(Bars("Length in codons", histogram(genes.length // 3, _LENGTHS)))
        if not np.isnan(genes.probability).all():
            report.found.append(Bars("Probability", histogram(genes.probability, _PROBABILITIES)))
    if digest.marks:
        counts = sorted(Counter(digest.marks).items(), key=lambda item: (-item[1], item[0]))
        rows = [
            (mark, count, MEANINGS.get(mark, "See the tool's manual.")) for mark, count in counts
        ]
        report.doubts.append(Table("Flags and frameshifts", ("mark", "genes", "meaning"), rows))
    table = _gene_table("Genes that need a look", [(own.id, own.gene) for own in digest.doubts])
    note = f"Those with a flag or a frameshift, then those with a probability below {SURE}."
    report.doubts.append(replace(table, note=note, total=digest.doubtful))


def _gene_table(title: str, genes: list[tuple[str, Gene]]) -> Table:
    """Without the column of names if none has one."""
    rows = [
        (
            *(gene_id, gene_name(gene), gene.left + 1, gene.right, "+" if gene.strand > 0 else "-"),
            *(gene.length // 3, gene.probability),
            [*marks_of(gene), *["partial"] * bool(gene.partial), *["known"] * gene.known],
        )
        for gene_id, gene in genes
    ]
    if any(row[1] for row in rows):
        return Table(title, _GENE_HEADER, rows)
    return Table(title, _GENE_HEADER[:1] + _GENE_HEADER[2:], [row[:1] + row[2:] for row in rows])


def _sequence_table(digest: Digest) -> Table:
    longest = heapq.nlargest(MOST_SEQUENCES_LISTED, digest.sequences, key=lambda row: row.length)
    return Table(
        "Sequences, longest first",
        ("sequence", "length", "topology", "genetic code", "CDS"),
        [
            (
                row.name,
                row.length,
                "circular" if row.circular else "linear",
                row.code,
                row.transcripts,
            )
            for row in longest
        ],
        total=len(digest.sequences),
    )
