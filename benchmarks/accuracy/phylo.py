"""Score phylo-annotate beside ssa-annotate, each family with parameters fitted without it."""

import argparse
import json
from collections import Counter
from pathlib import Path

import numpy as np

from benchmarks.accuracy import phylo_circles
from benchmarks.accuracy.phylo_damage import DAMAGES
from benchmarks.accuracy.ssa import fold_models, report_calibration, row
from benchmarks.accuracy.ssa_wide import cells, report_flags
from benchmarks.accuracy.viral_kinds import KINDS, Pairs, percentages, with_kinds
from benchmarks.datasets.rna_viruses import Genome, distinct_genomes
from benchmarks.datasets.virus_alignments import (
    Case,
    all_cases,
    piece,
    read_cases,
    read_genus_cases,
    texts,
    with_lost_base,
)
from benchmarks.report import write_table
from genesuite.arrays import Floats
from genesuite.genes.alignment import GAP, Alignment
from genesuite.genes.gene import along
from genesuite.io.formats.gff3 import format_gff3
from genesuite.methods import ssa
from genesuite.methods.ssa import phylo
from genesuite.methods.ssa.phylo.judging import DOUBTS
from training import phylo as fit_phylo
from training.ssa import folds_of

PAGE = "phylo-annotate"
MEASURES = "multi_f1", "stop_f1", "exact_f1"
HIDDEN = {"ORF9b": 28577, "ORF3c": 25582}  # where they end in SARS-CoV-2, NC_045512.2
PARTS = "genera", "six", "hidden", "damage", "errors", "shuffled", "circles"
Models = dict[str, phylo.Model]  # by family, each fitted without it


def held_out_models(genomes: list[Genome], folders: list[Path], work: Path) -> Models:
    """Those that the work folder has are reused."""
    fold_of = folds_of(genomes)
    if not (work / f"phylo_without_{fit_phylo.ALL}.json").exists():
        cases, singles = all_cases(folders, genomes, work), fold_models(genomes, work)
        for fold, model in fit_phylo.fit_folds(cases, singles, fold_of.__getitem__).items():
            (work / f"phylo_without_{fold}.json").write_bytes(fit_phylo.to_file(model))
    paths = {family: work / f"phylo_without_{fold}.json" for family, fold in fold_of.items()}
    return {
        family: phylo.Model.from_json(json.loads(path.read_bytes())["parameters"])
        for family, path in paths.items()
        if path.exists()
    }


def predict(case: Case, **options: object) -> tuple[Pairs, phylo.Outcome]:
    references = {r.sequence.name: r for r in case.references}
    outcome = phylo.annotate(case.alignment, case.tree, targets=references, **options)
    return [(references[r.annotation.sequence.name], r.annotation) for r in outcome.rows], outcome


def alone(pairs: Pairs, model: phylo.Model) -> Pairs:
    return [(r, ssa.annotate(f.sequence, model=model.single, genes_only=True)) for r, f in pairs]


def side_by_side(pairs: Pairs, model: phylo.Model) -> Floats:
    """[measure, single sequences or alignment]."""
    both = (row("", own, MEASURES)[1:] for own in (alone(pairs, model), pairs))
    return np.array([[value or 0.0 for value in values] for values in both]).T


def mean_of(name: str, lines: list[Floats]) -> list[str]:
    return [name, *(f"{before:.3f} → {after:.3f}" for before, after in np.mean(lines, axis=0))]


def report_genera(cases: list[Case], models: Models, folder: Path) -> None:
    table, singly, together = [], [], []
    for case in cases:
        pairs = predict(case, model=models[case.family])[0]
        (folder / f"{case.name}.gff3").write_bytes(format_gff3([f for _, f in pairs], PAGE))
        own = alone(pairs, models[case.family])
        table.append([percentages(x)["protein F1"] for x in (own, pairs)])
        singly, together = singly + own, together + pairs
    named = zip(
        [*(case.name for case in cases), "**mean**"], [*table, np.mean(table, axis=0)], strict=True
    )
    rows = [[name, *(f"{value:.1f}" for value in values)] for name, values in named]
    write_table(PAGE, "genera", ("protein F1", "ssa-annotate", PAGE), rows)
    genes = Counter(kind for reference, _ in together for _, kind in with_kinds(reference))
    kinds = tuple(kind for kind in KINDS if genes[kind])
    rows = zip(
        kinds, map(genes.get, kinds), cells(singly, kinds), cells(together, kinds), strict=True
    )
    write_table(PAGE, "kinds", ("exactly right, %", "CDS", "ssa-annotate", PAGE), rows)
    report_flags(PAGE, together)
    report_calibration(PAGE, together)


def report_six(six: list[Case], models: Models, folder: Path) -> None:
    whole, pieces, shipped, rng = {}, [], [], np.random.default_rng(1)
    for case in six:
        model = models[case.family]
        pairs = predict(case, model=model)[0]
        (folder / f"first_{case.name}.gff3").write_bytes(format_gff3([f for _, f in pairs], PAGE))
        whole[case.name] = side_by_side(pairs, model)
        shipped.append(side_by_side(predict(case)[0], phylo.shipped_model()))
        cut = [pair for _ in range(4) for pair in predict(piece(case, rng), model=model)[0]]
        pieces.append(side_by_side(cut, model))
    table = [mean_of(name, [line]) for name, line in whole.items()]
    table += [
        mean_of("**mean**", [*whole.values()]),
        mean_of("mean on pieces of 1 to 6 kb", pieces),
        mean_of("mean by the shipped model, which was fitted on them", shipped),
    ]
    write_table(PAGE, "six", ("", *MEASURES), table)


def report_damage(six: list[Case], models: Models) -> None:
    table, rng = [], np.random.default_rng(2)
    for name, damage in DAMAGES.items():
        lines = []
        for case in six:
            spoilt = [damage(case, reference, rng) for reference in case.references[:2]]
            pairs = [predict(one, model=models[case.family])[0][0] for one in spoilt]
            lines.append(side_by_side(pairs, models[case.family]))
        table.append(mean_of(name, lines))
    write_table(PAGE, "damage", ("", *MEASURES), table)


def report_errors(cases: list[Case], models: Models) -> None:
    """Drop one base from a gene of one row, twice for each alignment."""
    rng, counts = np.random.default_rng(4), np.zeros(3, dtype=int)
    for case, indel in filter(None, (with_lost_base(case, rng) for case in cases * 2)):
        [(_, found)], _ = predict(case, model=models[case.family])
        genes = along(found.genes, indel.sign, len(indel.sequence))
        flags = {f for g in genes if g.left < indel.end and g.right > indel.start for f in g.flags}
        counts += 1, "possible_indel" in flags, bool(flags & {"possible_indel", *DOUBTS})
    header = "rows", "flagged `possible_indel`", "or with a doubt from the relatives"
    write_table(PAGE, "lost base", header, [counts.tolist()])


def report_shuffled(six: list[Case], models: Models) -> None:
    rng, counts = np.random.default_rng(3), np.zeros(3, dtype=int)
    for case in six * 4:
        full = np.flatnonzero((case.alignment.cells != GAP).all(axis=0))
        order, model = rng.permutation(full), models[case.family]
        rows = {n: "".join(np.array(list(t))[order]) for n, t in texts(case.alignment).items()}
        noise = Alignment.of(rows)
        [found] = phylo.annotate(noise, case.tree, targets=noise.names[:1], model=model).rows
        single = ssa.annotate(noise.sequences[0], model=model.single)
        counts += len(order), len(single.genes), len(found.annotation.genes)
    write_table(PAGE, "shuffled", ("bases", "calls by ssa", "by phylo"), [counts.tolist()])


def report_circles(cases: list[Case], models: Models, work: Path) -> None:
    circles = [
        case for case in cases if np.mean([s.circular for s in case.alignment.sequences]) > 0.5
    ]
    found = [phylo_circles.compare_origins(case, models[case.family], work) for case in circles]
    table = [
        [way, f"{f1:.1f}", f"{same:.1f}", f"{changes:.2f}"]
        for way, (f1, same, changes) in zip(phylo_circles.WAYS, np.mean(found, axis=0), strict=True)
    ]
    write_table(PAGE, "circles", (f"mean of {len(circles)}", *phylo_circles.MEASURES), table)


def report_hidden(case: Case, models: Models) -> None:
    model = models[case.family]
    [found] = phylo.annotate(case.alignment, case.tree, targets=["NC_045512.2"], model=model).rows
    table = [
        (
            name,
            rank,
            len(found.overlaps),
            overlap.gene.probability,
            overlap.silent / overlap.silent_expected,
        )
        for name, end in HIDDEN.items()
        for rank, overlap in enumerate(found.overlaps, 1)
        if (overlap.gene.strand, overlap.gene.right) == (1, end)
    ]
    write_table(PAGE, "SARS-CoV-2", ("", "rank", "of", "probability", "synonymous ratio"), table)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds viruses-wide and rna-viruses")
    parser.add_argument("work", type=Path, help="for alignments, models and calls; they are reused")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    folders = [args.data / "viruses-wide", args.data / "rna-viruses"]
    genomes = distinct_genomes(folders)
    genera, six = read_genus_cases(folders[0], genomes), read_cases(folders[1])
    models = held_out_models(genomes, folders, args.work)
    reports = (
        lambda: report_genera(genera, models, args.work),
        lambda: report_six(six, models, args.work),
        lambda: report_hidden(next(c for c in six if c.name == "sarbecovirus"), models),
        lambda: report_damage(six, models),
        lambda: report_errors(genera + six, models),
        lambda: report_shuffled(six, models),
        lambda: report_circles(genera + six, models, args.work),
    )
    for part in args.only:
        reports[PARTS.index(part)]()


if __name__ == "__main__":
    main()
