"""Score phylo-annotate beside ssa-annotate, each family with parameters fitted without it."""

import argparse
import json
from pathlib import Path

import numpy as np

from benchmarks import fit_phylo
from benchmarks.phylo_damage import DAMAGES
from benchmarks.report import print_table
from benchmarks.rna_viruses import read_genomes
from benchmarks.ssa_accuracy import PAPER_MEASURES, Pairs, held_out_models, report_calibration, row
from benchmarks.virus_alignments import Case, align_relatives, piece, read_cases, texts
from genesuite.genes.alignment import GAP, Alignment
from genesuite.io.gff3 import format_gff3
from genesuite.methods import ssa
from genesuite.methods.ssa import phylo

MEASURES = "multi_f1", "stop_f1", "exact_f1"
HEADER = [f"{measure} {tool}" for measure in MEASURES for tool in ("ssa", "phylo")]
HIDDEN = {"ORF9b": 28577, "ORF3c": 25582}  # where they end in SARS-CoV-2, NC_045512.2
Models = dict[str, phylo.Model]


def held_out(cases: list[Case], singles: dict[str, ssa.Model], folder: Path) -> Models:
    models = {}
    for family in sorted({case.family for case in cases}):
        path = folder / f"phylo_without_{family}.json"
        if not path.exists():
            others = [case for case in cases if case.family != family]
            path.write_bytes(fit_phylo.to_file(fit_phylo.fit(others, singles[family])))
        models[family] = phylo.Model.from_json(json.loads(path.read_bytes())["parameters"])
    return models


def predict(case: Case, **options: object) -> tuple[Pairs, phylo.Outcome]:
    references = {r.sequence.name: r for r in case.references}
    outcome = phylo.annotate(case.alignment, case.tree, targets=references, **options)
    return [(references[r.annotation.sequence.name], r.annotation) for r in outcome.rows], outcome


def side_by_side(pairs: Pairs, model: phylo.Model) -> list[float]:
    """Each measure for the single sequences and then for the alignment."""
    alone = [(r, ssa.annotate(found.sequence, model=model.single)) for r, found in pairs]
    both = zip(row("", alone, MEASURES)[1:], row("", pairs, MEASURES)[1:], strict=True)
    return [value or 0.0 for values in both for value in values]


def mean_of(name: str, lines: list[list[float]]) -> list[object]:
    return [name, *np.mean(lines, axis=0).tolist()]


def report_default(six: list[Case], more: list[Case], models: Models, folder: Path) -> None:
    pairs = {case.name: predict(case, model=models[case.family])[0] for case in six + more}
    lines = {c.name: side_by_side(pairs[c.name], models[c.family]) for c in six + more}
    for case in six:
        calls = format_gff3([found for _, found in pairs[case.name]], "phylo-annotate")
        (folder / f"{case.name}.gff3").write_bytes(calls)
    unjoined, pieces, rng = [], [], np.random.default_rng(1)
    for case in six:
        model = models[case.family]
        rows = fit_phylo.rows_of(case, model.single)
        unjoined.append(side_by_side([(r, one.decode((), model)) for r, one in rows], model))
        cut = [pair for _ in range(4) for pair in predict(piece(case, rng), model=model)[0]]
        pieces.append(side_by_side(cut, model))
    table = [[case.name, *lines[case.name]] for case in six]
    table += [
        mean_of("mean", [lines[case.name] for case in six]),
        mean_of("without introns and read-through", unjoined),
        mean_of("pieces of 1 to 6 kb", pieces),
        mean_of(f"{len(more)} alignments of relatives", [lines[case.name] for case in more]),
    ]
    print_table("Default", ("", *HEADER), table)
    print_table("Relatives", ("", *HEADER), [[case.name, *lines[case.name]] for case in more])
    distinct = {r.sequence.name: (r, f) for case in more + six for r, f in pairs[case.name]}
    report_calibration(list(distinct.values()))
    report_joins(list(distinct.values()))


def report_joins(pairs: Pairs) -> None:
    table = []
    for flag in "inferred_intron", "inferred_readthrough":
        counts = np.zeros(3, dtype=int)
        for reference, found in pairs:
            size, sequence, code = len(found.sequence), found.sequence, found.code
            for gene in (g for g in found.genes if flag in g.attributes.get("flag", "")):
                true = [g for g in reference.genes if g.stop(size) == gene.stop(size)]
                proteins = [g.protein(sequence, code) for g in true]
                counts += 1, bool(true), gene.protein(sequence, code) in proteins
        table.append((flag, *counts.tolist()))
    print_table("Joins", ("", "reported", "stop in the reference", "same protein"), table)


def report_damage(six: list[Case], models: Models) -> None:
    table, rng = [], np.random.default_rng(2)
    for name, damage in DAMAGES.items():
        lines = []
        for case in six:
            spoilt = [damage(case, reference, rng) for reference in case.references[:4]]
            pairs = [predict(one, model=models[case.family])[0][0] for one in spoilt]
            lines.append(side_by_side(pairs, models[case.family]))
        table.append(mean_of(name, lines))
    print_table("Up to four rows of each alignment, if the others are", ("", *HEADER), table)


def report_shuffled(six: list[Case], models: Models) -> None:
    rng, counts = np.random.default_rng(3), np.zeros(3, dtype=int)
    for case in six * 4:
        full = np.flatnonzero((case.alignment.cells != GAP).all(axis=0))
        order, model = rng.permutation(full), models[case.family]
        rows = {n: "".join(np.array(list(t))[order]) for n, t in texts(case.alignment).items()}
        noise = Alignment.of(rows)
        [found] = phylo.annotate(noise, case.tree, targets=noise.names[:1], model=model).rows
        alone = ssa.annotate(noise.sequences[0], model=model.single)
        counts += len(order), len(alone.genes), len(found.annotation.genes)
    print_table("Shuffled columns", ("bases", "calls by ssa", "by phylo"), [counts.tolist()])


def report_hidden(case: Case, model: phylo.Model) -> None:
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
    print_table("SARS-CoV-2", ("", "rank", "of", "probability", "synonymous ratio"), table)


def report_paper(six: list[Case]) -> None:
    table, fitted = [], []
    for case in six:
        pairs, outcome = predict(case, method="paper")
        alone = [(r, ssa.annotate(r.sequence, method="paper")) for r, _ in pairs]
        table += [
            row(f"{case.name}, {n}", p, PAPER_MEASURES)
            for n, p in (("SSA", alone), ("phylo-HMM", pairs))
        ]
        fitted.append((case.name, *outcome.evolution.values()))
    print_table("--method paper", ("", *PAPER_MEASURES), table)
    print_table("Its parameters", ("", *outcome.evolution), fitted)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the rna-viruses data folder")
    parser.add_argument("work", type=Path, help="for alignments, models and calls; they are reused")
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    genomes, six = read_genomes(args.data), read_cases(args.data)
    more = align_relatives(genomes, args.work)
    models = held_out(six + more, held_out_models(genomes, args.work, 1), args.work)
    report_default(six, more, models, args.work)
    report_damage(six, models)
    report_shuffled(six, models)
    report_hidden(next(c for c in six if c.name == "sarbecovirus"), models["Coronaviridae"])
    report_paper(six)


if __name__ == "__main__":
    main()
