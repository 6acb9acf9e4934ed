"""Score ssa-annotate. Each family is scored with parameters fitted without it."""

import argparse
import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from benchmarks.accuracy import ssa_wide
from benchmarks.accuracy.viral_kinds import Pairs, is_right
from benchmarks.datasets.rna_viruses import (
    CODE,
    Genome,
    distinct_genomes,
    fragment,
    read_genomes,
    shuffled,
)
from benchmarks.report import calibration, write_table
from genesuite.genes.gene import Annotation, Gene
from genesuite.io.annotations import read_annotations
from genesuite.methods import ssa
from genesuite.methods.evaluate import compare, scores
from training import ssa as fit_ssa

PAGE = "ssa-annotate"
PARTS = "wide", "indels", "evidence", "large", "first", "paper"
MEASURES = "genes", "stop_f1", "exact_f1", "multi_f1", "nt_sensitivity", "nt_specificity"
PAPER_MEASURES = "nt_sensitivity", "nt_specificity", "overlap_sensitivity", "overlap_specificity"


def fold_models(genomes: list[Genome], work: Path) -> dict[str, ssa.Model]:
    """The model without each fold, and that of all. Those that the folder has are reused."""
    paths = {f: work / f"without_{f}.json" for f in {*fit_ssa.folds_of(genomes).values()}}
    paths[fit_ssa.ALL] = work / "ssa.json"
    if not all(path.exists() for path in paths.values()):
        for fold, model in fit_ssa.fit_folds(genomes).items():
            paths[fold].write_bytes(fit_ssa.to_file(model))
    stored = {fold: json.loads(path.read_bytes())["parameters"] for fold, path in paths.items()}
    return {fold: ssa.Model.from_json(content) for fold, content in stored.items()}


def row(name: str, pairs: Pairs, measures: Iterable[str] = MEASURES) -> list[object]:
    pooled = scores(compare(*pair) for pair in pairs)
    return [name, *(pooled[measure] for measure in measures)]


def stop(gene: Gene, annotation: Annotation) -> tuple[int, int]:
    return gene.stop(len(annotation.sequence))


def at_same_stop(gene: Gene, annotation: Annotation) -> list[Gene]:
    return [g for g in annotation.genes if stop(g, annotation) == stop(gene, annotation)]


def reverse_complemented(reference: Annotation) -> Annotation:
    genes = tuple(gene.mirrored(len(reference.sequence)) for gene in reference.genes)
    return Annotation(reference.sequence.reverse_complement(), CODE, genes)


def report_calibration(page: str, pairs: Pairs) -> None:
    genes, starts = [], []
    for reference, found in pairs:
        for gene in found.genes + tuple(g for g in found.candidates if not g.events):
            genes.append((gene.probability, bool(at_same_stop(gene, reference))))
        for gene in found.genes:
            if at_same_stop(gene, reference) and gene.start_probability is not None:
                starts.append((gene.start_probability, is_right(gene, reference)))
    header = "stated", "count", "mean stated", "share in the reference"
    edges = [0.001, 0.01, 0.1, 0.35, 0.7, 0.9, 0.99, 1]
    write_table(page, "gene probability", header, calibration(genes, edges))
    write_table(page, "start probability", header, calibration(starts, [0, 0.7, 0.9, 0.95, 1]))


def hidden_gene_ranks(reference: Annotation, model: ssa.Model) -> list[int]:
    """Hide each plain gene that lies mostly in another; 0 if it is called, else its rank."""
    ranks, size = [], len(reference.sequence)
    for gene in {stop(g, reference): g for g in reference.genes if len(g.parts) == 1}.values():
        known = [g for g in reference.genes if stop(g, reference) != stop(gene, reference)]
        mine = gene.positions(size)
        if not known or any(np.isin(mine[::3], g.positions(size)[::3]).any() for g in known):
            continue
        if np.isin(mine, np.concatenate([g.positions(size) for g in known])).mean() > 0.5:
            found = ssa.annotate(reference.sequence, known=known, model=model)
            ranked = sorted(found.candidates, key=lambda g: -g.probability)
            places = [n for n, g in enumerate(ranked, 1) if stop(g, found) == stop(gene, found)]
            ranks.append(0 if at_same_stop(gene, found) else min(places, default=size))
    return ranks


def report_first_set(genomes: list[Genome], models: dict[str, ssa.Model]) -> None:
    def predict(references: list[Annotation]) -> Pairs:
        both = zip(references, genomes, strict=True)
        return [(r, ssa.annotate(r.sequence, model=models[g.family])) for r, g in both]

    references, rng = [genome.reference for genome in genomes], np.random.default_rng(1)
    pairs = predict(references)
    rows = [
        row("default", pairs),
        row("reverse-complemented", predict(list(map(reverse_complemented, references)))),
        row(
            "fragments",
            [p for _ in range(3) for p in predict([fragment(r, rng) for r in references])],
        ),
        row("paper", [(r, ssa.annotate(r.sequence, method="paper")) for r in references]),
    ]
    write_table(PAGE, "first set", ("", *MEASURES), rows)

    ranks = np.array([r for g in genomes for r in hidden_gene_ranks(g.reference, models[g.family])])
    counts = [len(ranks), *(int((ranks <= most).sum()) for most in (0, 1, 3))]
    write_table(PAGE, "known", ("hidden", "called", "or ranked first", "or in the top 3"), [counts])
    noise = [found for _, found in predict([shuffled(r, rng) for r in references])]
    false = [gene.probability for found in noise for gene in found.genes]
    counts = [sum(len(n.sequence) for n in noise), len(false), sum(p > 0.9 for p in false)]
    write_table(PAGE, "shuffled", ("bases", "calls", "above 0.9"), [counts])


def report_paper(genomes: list[Genome], data: Path) -> None:
    def predict(references: Iterable[Annotation]) -> Pairs:
        return [(r, ssa.annotate(r.sequence, method="paper")) for r in references]

    relatives = read_annotations(str(data / "alignments" / "hiv2-sivsmm.gbk"), CODE)
    hiv2 = [g.reference for g in genomes if g.details["name"] == "Human immunodeficiency virus 2"]
    rows = [
        row(f"HIV-2, {len(hiv2)} genomes", predict(hiv2), PAPER_MEASURES),
        row(f"HIV-2 and SIVsmm, {len(relatives)} genomes", predict(relatives), PAPER_MEASURES),
    ]
    for genome in genomes:
        if genome.details["in_paper"] == "yes":
            name = "{name}, {accession}".format(**genome.details)
            rows.append(row(name, predict([genome.reference]), PAPER_MEASURES))
    write_table(PAGE, "paper", ("", *PAPER_MEASURES), rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="holds viruses-wide, rna-viruses and dsdna-viruses")
    parser.add_argument("work", type=Path, help="for models and calls; models in it are reused")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    folders = [args.data / "viruses-wide", args.data / "rna-viruses"]
    genomes, (wide, first) = distinct_genomes(folders), map(read_genomes, folders)
    by_fold = fold_models(genomes, args.work)
    models = {family: by_fold[fold] for family, fold in fit_ssa.folds_of(genomes).items()}
    reports = (
        lambda: report_calibration(PAGE, ssa_wide.report_kinds(wide, models, args.work)),
        lambda: ssa_wide.report_indels(wide, models),
        lambda: ssa_wide.report_evidence(wide, models, args.work),
        lambda: ssa_wide.report_large(args.data / "dsdna-viruses", wide),
        lambda: report_first_set(first, models),
        lambda: report_paper(first, folders[1]),
    )
    for part in args.only:
        reports[PARTS.index(part)]()


if __name__ == "__main__":
    main()
