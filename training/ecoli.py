"""Refit the shipped parameters of ecoli-hmm.

For the default method, the codon tables and the start model are counted from annotated genes. The
weights then make self-trained parses agree with the annotation (a conditional random field), on
whole genomes, on short contigs, and on assemblies with real and simulated indels. markov-orf builds
on these, so refit it afterwards. The paper's models are trained on the first megabase of E. coli.
"""

import argparse
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.datasets import bacteria
from benchmarks.datasets.bacteria import FOLDS, Genome, read_genome
from benchmarks.datasets.indels import with_indels
from genesuite.arrays import Bools, Floats
from genesuite.finder.parameters import REPAIR, Shipped, shipped_parameters
from genesuite.finder.training import Parsed
from genesuite.genes.gene import Annotation
from genesuite.genes.genetic_code import genetic_code
from genesuite.hmm.weights import Columns
from genesuite.intervals import Cover
from genesuite.io.annotations import read_annotations
from genesuite.io.formats.model import format_model
from genesuite.methods.ecoli import FORMAT_VERSION, calls, default, pseudogenes, train_paper
from training import crf, finder
from training.finder import Case

SHIPPED, TRAINING_BASES = "ecoli-hmm shipped parameters", 1_000_000
CURATED_STARTS = "ecoli-k12", "bsubtilis", "paeruginosa", "mgenitalium", "hsalinarum", "apernix"
# Real long-read assemblies of high GC content are lacking. No benchmark uses this seed.
SIMULATED = {"mtuberculosis": 3e-4, "rdenitrificans": 1e-3}
SEED, BIAS = 100, 3
RARE = 1e-4  # indels per base, for the genomes with curated starts
CONTIGS, CONTIG_BASES = (300, 1500), 150_000  # each genome also counts as drafts of this size
MOST_CANDIDATES = 12_000  # of a genome without verified starts, so that all count about alike
MOST_LINKED_CANDIDATES, SIMULATED_BASES = 30_000, 1_500_000
PRECISION, REPAIR_PRECISION = 0.5, 1.0
# Wrong candidates grow in number with the room between genes, so their odds fall by as much. Few
# genomes have much room, and a fit would learn only their quirks.
FIXED = {"sparse": 1.0, "piece_sparse": -1.5}
# The kind of start codon is learned from each genome, and very long overlaps are too rare to fit.
FIXED |= {"gtg": 0.0, "ttg": 0.0, "long_overlap": -0.5}
FEWEST_PIECES = 10  # with fewer calls in pseudogenes, an annotation is taken not to list them


def _parsed(genome: Genome, shipped: Shipped, rate: float | None) -> default.Result:
    trainer = default.trainer_for(genome.sequences, genome.table, shipped, apart=True)
    return default.train_and_apply(trainer, trainer.seed(), default.SHORTEST, rate)[1]


def _plain_cases(genome: Genome, shipped: Shipped) -> Iterator[Case]:
    drafts = [genome.contigs(size, CONTIG_BASES // size, SEED) for size in CONTIGS]
    trust = finder.PREDICTED_START_TRUST if genome.name in CURATED_STARTS else 0.0
    for version in genome, *drafts:
        parsed = _parsed(version, shipped, 0).genes
        plain = {name: x for name, x in parsed.features.items() if name in shipped.weights}
        case = Case.of(version, replace(parsed, features=plain), shipped.weights, trust)
        yield case if version.verified else case.first(MOST_CANDIDATES)


def _linked_cases(genome: Genome, shipped: Shipped) -> Iterator[Case]:
    """From the parse that repairs, and from the one that only looks for plain frameshifts."""
    if genome.name in SIMULATED:
        part = genome.contigs(SIMULATED_BASES, 1)
        genome = with_indels(part, SIMULATED[genome.name], BIAS, SEED)[0]
    if any(gene.hit for gene in genome.genes):
        parsed = _without_caution(_parsed(genome, shipped, None))
    elif genome.name in CURATED_STARTS:
        genome = with_indels(genome, RARE, bias=2, seed=SEED)[0]
        parsed = _parsed(genome, shipped, 0).linked
    else:
        return
    case = Case.of(genome, parsed, shipped.repair_weights, finder.START_TRUST)
    yield case.first(MOST_LINKED_CANDIDATES)


def _without_caution(result: default.Result) -> Parsed:
    """The linked parse with the plain chances of its links, or the fit would undo the caution."""
    parsed, candidates = result.linked, result.linked.candidates
    if not result.indels.repaired:
        return parsed
    factors = np.append(default.caution(candidates.links, result.indels.rates), 1)
    return replace(parsed, offsets=parsed.offsets - np.log(factors[candidates.link_in]))


def _pieces(genome: Genome, shipped: Shipped) -> tuple[Columns, Bools]:
    """The features of each call, and whether it lies mostly in an annotated pseudogene."""
    result = _parsed(genome, shipped, 0)
    candidates = result.genes.candidates
    chosen = np.sort(candidates.likeliest(result.genes.posterior, calls.CALLED).candidate)
    begin, end = candidates.begin[chosen], candidates.end[chosen]
    broken = Cover(*finder.spans(result.genes.assembly, [g for g in genome.genes if g.pseudo]))
    return pseudogenes.piece_features(result, chosen), broken(begin, end) >= (end - begin) / 2


def _logistic(features: Columns, truth: Bools) -> crf.Example:
    def free(scores: list[Floats]) -> tuple[float, list[Floats]]:
        return float(np.logaddexp(0, scores[0]).sum()), [1 / (1 + np.exp(-scores[0]))]

    fitted = {name: values for name, values in features.items() if name not in FIXED}
    return crf.Example(
        free=free,
        held=lambda scores: (float(scores[0] @ truth), [truth.astype(float)]),
        features=[fitted],
        offsets=[FIXED["piece_sparse"] * features["piece_sparse"].astype(float)],
    )


def fit(data: Path, names: list[str], start: Mapping[str, float]) -> Shipped:
    """`start` names the features, and guides the self-training and the search. It is no prior."""
    genomes = [read_genome(data, name) for name in names]
    finished = [genome for genome in genomes if not any(gene.hit for gene in genome.genes)]
    # A genome's generic scores should come from other clades, as a user's will.
    tables = {}
    for fold in map(str.split, FOLDS):
        if set(fold) & set(names):
            counted = finder.count_genes([g for g in finished if g.name not in fold])
            tables |= dict.fromkeys(fold, counted)
    weights = {**start, **FIXED}
    cases = [case for g in finished for case in _plain_cases(g, Shipped(*tables[g.name], weights))]
    weights |= finder.fit_weights(cases, start, PRECISION, centre={}, fixed=FIXED)

    cases = [case for g in genomes for case in _linked_cases(g, Shipped(*tables[g.name], weights))]
    first = Shipped(*tables[names[0]], weights).repair_weights
    repair = finder.fit_weights(cases, first, REPAIR_PRECISION, centre=weights, fixed={})
    weights = {name: x for name, x in weights.items() if not name.startswith(REPAIR)}
    weights |= {REPAIR + name: weight for name, weight in repair.items()}

    listed = [g for g in finished if sum(gene.pseudo for gene in g.genes) >= FEWEST_PIECES]
    examples = [_logistic(*_pieces(g, Shipped(*tables[g.name], weights))) for g in listed]
    of_pieces = crf.fit(examples, dict.fromkeys(examples[0].features[0], 0.0), precision=0.1)
    weights |= {name: round(weight, 4) for name, weight in of_pieces.items()} | FIXED
    generic, start_model = finder.count_genes(finished)
    return Shipped(generic, finder.rounded(start_model), weights)


def fitted_names(data: Path) -> list[str]:
    sets = bacteria.FIRST, bacteria.WIDE, bacteria.LONG_READS
    names = [name for folder in sets for name in bacteria.names(data, folder)]
    return [name for name in names if name not in bacteria.by_rast(data)]


def first_megabase(data: Path) -> list[Annotation]:
    """The paper's training set was of about this size."""
    path, genome = data / bacteria.FIRST / "ecoli-k12.gff3.gz", read_genome(data, "ecoli-k12")
    [whole] = read_annotations(str(path), genetic_code(11), genome.sequences)
    return [replace(whole, genes=tuple(g for g in whole.genes if g.right <= TRAINING_BASES))]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds all benchmark sets")
    parser.add_argument("--method", choices=("default", "paper"), default="default")
    parser.add_argument(
        "-o",
        "--output",
        type=Path,
        required=True,
        help="ships as genesuite/finder/bacteria.json, or genesuite/methods/ecoli/paper.json",
    )
    args = parser.parse_args()
    content: Mapping[str, object]
    if args.method == "paper":
        genes = first_megabase(args.data)
        content = {kind: train_paper(genes, kind).to_json() for kind in ("simple", "complex")}
    else:
        content = fit(args.data, fitted_names(args.data), shipped_parameters().weights).to_json()
    args.output.write_bytes(format_model(SHIPPED, FORMAT_VERSION, content))


if __name__ == "__main__":
    main()
