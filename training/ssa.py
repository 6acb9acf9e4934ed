"""Refit the parameters of ssa-annotate's default method from annotated genomes.

The codon tables are counts. The weights maximise the probability of the reference genes given
the sequence (a conditional random field), on whole genomes and on fragments of them.
"""

import argparse
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import chain, compress
from pathlib import Path

import numpy as np

from benchmarks.datasets.rna_viruses import CODE, Genome, distinct_genomes, fragment
from genesuite.genes.gene import Annotation
from genesuite.io.formats.model import format_model
from genesuite.methods.ssa import default, model
from genesuite.methods.ssa.candidates import Kind
from training import crf
from training.ssa_calibration import fit_other_starts, judged_starts
from training.ssa_chain import Labelled, joined, labelled_strand
from training.ssa_codons import count_words, fit_codon_tables
from training.ssa_products import calls_of, fit_products, judged_proposals

FRAGMENT_SHARE = 0.15  # of a piece beside its genome
TYPICAL_FAMILY = 10  # genomes; each in a family of this size counts once
# The precision of each weight's Gaussian prior.
PRECISION = 1.0
KIND_PRECISION = 0.02  # a kind of entry may be very rare
STATE_PRECISION = 10.0  # these features add up over whole genes
TOLERANCE = 1e-3  # of the gain so far, for the last step
LONG_CHAIN = 300  # steps; such chains hold most of the data, and cost least for it
OWN_FOLD = 9  # genomes that a family needs to be left out alone
ALL = "all"
# F1 is level around half of its own value, 0.4. A little less leaves more genomes complete.
CALLED = 0.35


def shares_of(genomes: list[Genome]) -> list[float]:
    """A family of 170 genomes should not outvote one of two."""
    sizes = Counter(genome.family for genome in genomes)
    return [(TYPICAL_FAMILY / sizes[genome.family]) ** 0.5 for genome in genomes]


def folds_of(genomes: list[Genome]) -> dict[str, str]:
    """By family: what is left out with it. The small families are left out together."""
    sizes = Counter(genome.family for genome in genomes)
    return {family: family if size >= OWN_FOLD else "small" for family, size in sizes.items()}


def fit(genomes: list[Genome]) -> model.Model:
    return fit_folds(genomes)[ALL]


def fit_folds(genomes: list[Genome]) -> dict[str, model.Model]:
    """A model without each fold, and under `ALL` one of all genomes.

    Each stage learns from what the stage before it gives on a genome that it has not seen.
    """
    fold_of, shares = folds_of(genomes), np.array(shares_of(genomes))
    folds, rng = np.array([fold_of[genome.family] for genome in genomes]), np.random.default_rng(0)
    names = sorted(set(fold_of.values()))
    seen = {fold: (folds != fold) | (len(names) == 1) for fold in [ALL, *names]}
    counts = [count_words(genome.reference) for genome in genomes]
    tables = {
        fold: fit_codon_tables(list(compress(counts, own)), shares[own])
        for fold, own in seen.items()
    }
    strands: dict[str, list[Labelled]] = defaultdict(list)
    for genome, fold, share in zip(genomes, folds, shares, strict=True):
        piece = fragment(genome.reference, rng)
        strands[fold] += strands_of(genome.reference, tables[fold], share)
        strands[fold] += strands_of(piece, tables[fold], share * FRAGMENT_SHARE)
    examples = [(fold, one.example()) for fold in names for one in joined(strands[fold])]
    shipped, models = model.shipped_model(), {}
    for fold in seen:
        start = models.get(ALL, shipped).weights
        weights = fit_chain([x for own, x in examples if own != fold or len(names) == 1], start)
        models[fold] = model.Model(tables[fold], weights, CALLED, shipped.products)
    judged, starts = [], []
    for genome, fold, share in zip(genomes, folds, shares, strict=True):
        both = calls_of(genome.reference, models[fold])
        judged.append(list(judged_proposals(genome.reference, both, share, rng)))
        starts.append([x for calls in both for x in judged_starts(calls, genome.reference, share)])
    for fold, own in seen.items():
        kept = chain.from_iterable(compress(judged, own))
        products = fit_products(kept, models[ALL].products, n_genomes=int(own.sum()))
        other = fit_other_starts(chain.from_iterable(compress(starts, own)), shipped.other_starts)
        models[fold] = replace(models[fold], products=products, other_starts=other)
    return models


def strands_of(reference: Annotation, tables: model.CodonTables, share: float) -> list[Labelled]:
    rough = model.shipped_model().weights
    described = default.gather(reference.sequence, CODE, (), tables)
    strands = (labelled_strand(strand, reference.genes, share, rough) for strand in described)
    return [strand for strand in strands if strand]


def fit_chain(examples: list[crf.Example], start: model.Weights) -> model.Weights:
    """The search begins at earlier weights, which saves time and nothing else."""
    by_entry, by_state = examples[0].features
    precision = dict.fromkeys(by_entry, PRECISION) | dict.fromkeys(by_state, STATE_PRECISION)
    precision |= dict.fromkeys(map(str.lower, Kind._fields), KIND_PRECISION)
    long = [example for example in examples if len(example.features[0]["aug"]) > LONG_CHAIN]
    first = {name: start.get(name, 0.0) for name in precision}
    return crf.fit(examples, first, precision, [TOLERANCE], guide=long)


def to_file(fitted: model.Model) -> bytes:
    return format_model("ssa-annotate", model.FORMAT_VERSION, fitted.to_json())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, nargs="+", help="folders with genomes.gbk.gz and genomes.tsv"
    )
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model to write")
    args = parser.parse_args()
    args.output.write_bytes(to_file(fit(distinct_genomes(args.data))))


if __name__ == "__main__":
    main()
