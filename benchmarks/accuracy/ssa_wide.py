"""The tables of ssa-annotate on the wide set: kinds of gene, lost bases, and evidence."""

import subprocess
from collections import Counter, defaultdict
from pathlib import Path

import numpy as np

from benchmarks.accuracy import viral_kinds
from benchmarks.accuracy.viral_kinds import KINDS, Pairs, percentages, with_kinds
from benchmarks.datasets.rna_viruses import CODE, Genome
from benchmarks.datasets.virus_damage import simulated_reads, with_indel
from benchmarks.report import write_table
from genesuite import virome
from genesuite.genes.evidence import Source
from genesuite.genes.gene import Annotation, along
from genesuite.genes.sequence import Sequence
from genesuite.io.annotations import read_annotations
from genesuite.io.evidence import EvidenceFile, read_evidence
from genesuite.io.formats.gff3 import format_gff3
from genesuite.methods import ssa

PAGE = "ssa-annotate"
OVERALL = "protein F1", "stop F1", "every protein right", "sure calls", "wrong among sure calls"
HOMOPOLYMER = 5  # bases in the shortest run that loses one
MINIMAP2 = ["minimap2", "-t1", "-ax", "splice", "-k13", "target.fa", "queries.fa"]
EXONERATE = [
    *("exonerate", "--model", "protein2genome", "--showtargetgff", "yes"),
    *("--showalignment", "no", "--showvulgar", "no", "queries.fa", "target.fa"),
]
RELATIVES = 3  # of the same genus, whose spliced proteins are aligned
Models = dict[str, ssa.Model]  # by family, each fitted without it


def cells(pairs: Pairs, measures: tuple[str, ...]) -> list[str]:
    found = percentages(pairs)
    return [f"{found[measure]:.1f}" for measure in measures]


def report_kinds(genomes: list[Genome], models: Models, work: Path) -> Pairs:
    pairs = [
        (g.reference, ssa.annotate(g.reference.sequence, model=models[g.family])) for g in genomes
    ]
    (work / "held_out.gff3").write_bytes(format_gff3([found for _, found in pairs], PAGE))
    rows = [["all", len(pairs), *cells(pairs, OVERALL)]]
    for kind in sorted({genome.details["genome_type"] for genome in genomes}):
        own = [p for p, g in zip(pairs, genomes, strict=True) if g.details["genome_type"] == kind]
        rows.append([kind, len(own), *cells(own, OVERALL)])
    write_table(PAGE, "wide set", ("genome", "records", *OVERALL), rows)
    genes = Counter(kind for reference, _ in pairs for _, kind in with_kinds(reference))
    by_kind = zip(KINDS, map(genes.get, KINDS), cells(pairs, KINDS), strict=True)
    write_table(PAGE, "kinds", ("kind of gene", "CDS", "exactly right, %"), by_kind)
    report_flags(PAGE, pairs)
    return pairs


def report_flags(page: str, pairs: Pairs) -> None:
    calls, right = Counter[str](), Counter[str]()
    for reference, found in pairs:
        for gene in found.genes:
            marks = gene.flags or (("none, with a frameshift",) if gene.frameshift else ("none",))
            calls.update(marks)
            right.update(marks if viral_kinds.is_right(gene, reference) else ())
    rows = [(flag, calls[flag], right[flag]) for flag in sorted(calls)]
    write_table(page, "flags", ("flag", "calls", "that very protein is in the reference"), rows)


def report_indels(genomes: list[Genome], models: Models) -> None:
    rng, counts = np.random.default_rng(5), Counter[str]()
    for genome in genomes:
        model = models[genome.family]
        intact = ssa.annotate(genome.reference.sequence, model=model, genes_only=True).genes
        counts["intact"] += any("possible_indel" in gene.flags for gene in intact)
        if indel := with_indel(genome.reference, rng, HOMOPOLYMER):
            found = ssa.annotate(indel.sequence, model=model, genes_only=True)
            genes = along(found.genes, indel.sign, len(indel.sequence))
            over = [g for g in genes if g.left < indel.end and g.right > indel.start]
            last = [g for g in over if g.right == indel.end and g.frameshift]
            counts["damaged"] += 1
            counts["flagged"] += any("possible_indel" in gene.flags for gene in over)
            counts["programmed"] += any(gene.parts[-2][1] > indel.start for gene in last)
    shares = [counts[name] / counts["damaged"] for name in ("flagged", "programmed")]
    row = [
        counts["damaged"],
        *(f"{100 * x:.1f}" for x in (*shares, counts["intact"] / len(genomes))),
    ]
    header = "records", "flagged, %", "taken for a programmed shift, %", "intact records flagged, %"
    write_table(PAGE, "lost base", header, [row])


def spliced_proteins(reference: Annotation) -> list[str]:
    genes = (gene for gene, kind in with_kinds(reference) if kind == "spliced")
    return [gene.protein(reference.sequence, CODE) for gene in genes]


def aligned(command: list[str], target: Sequence, queries: list[str], work: Path) -> list[Source]:
    """The evidence that an aligner prints. Its command names target.fa and queries.fa."""
    (work / "target.fa").write_text(f">{target.name}\n{target.letters}\n")
    (work / "queries.fa").write_text("".join(f">q{n}\n{x}\n" for n, x in enumerate(queries)))
    printed = subprocess.run(command, cwd=work, check=True, capture_output=True).stdout
    (work / "aligned").write_bytes(printed)
    return read_evidence([EvidenceFile(str(work / "aligned"))], [target])


def report_evidence(genomes: list[Genome], models: Models, work: Path) -> None:
    """Needs minimap2 and exonerate."""
    rng, found = np.random.default_rng(6), defaultdict[str, Pairs](list)
    spliced = [genome for genome in genomes if spliced_proteins(genome.reference)]
    for genome in spliced:
        reference, sequence = genome.reference, genome.reference.sequence
        reads = aligned(MINIMAP2, sequence, simulated_reads(reference, rng), work)
        runs = {"alone": [], "with reads": reads}
        genus = genome.details["genus"]
        kin = [g for g in spliced if g is not genome and g.details["genus"] == genus != "NA"]
        if proteins := [x for g in kin[:RELATIVES] for x in spliced_proteins(g.reference)]:
            runs["those with relatives, alone"] = []
            runs["with the relatives' proteins"] = aligned(EXONERATE, sequence, proteins, work)
        for name, evidence in runs.items():
            called = ssa.annotate(sequence, model=models[genome.family], evidence=evidence)
            found[name].append((reference, called))

    def line(name: str, pairs: Pairs) -> list[object]:
        calls = [(g, r) for r, found in pairs for g in found.genes if viral_kinds.is_spliced(g)]
        right = sum(viral_kinds.is_right(*call) for call in calls)
        return [name, len(pairs), *cells(pairs, ("spliced", "protein F1")), len(calls), right]

    header = "", "records", "spliced proteins right, %", "protein F1", "spliced calls", "right"
    write_table(PAGE, "evidence", header, [line(*item) for item in found.items()])


def report_large(folder: Path, small: list[Genome]) -> None:
    references = read_annotations(str(folder / "genomes.gbk.gz"), CODE)
    pairs = [(r, virome.annotate(r.sequence, genes_only=True)) for r in references]
    of_small = [
        (g.reference, virome.annotate(g.reference.sequence, genes_only=True)) for g in small
    ]

    def line(name: str, pairs: Pairs) -> list[object]:
        handed = sum("finder" in found.details for _, found in pairs)
        return [name, len(pairs), handed, *cells(pairs, ("stop F1",))]

    rows = [line("markov-orf's set", pairs), line("the wide set", of_small)]
    write_table(PAGE, "large", ("", "genomes", "handed to markov-orf's finder", "stop F1"), rows)
