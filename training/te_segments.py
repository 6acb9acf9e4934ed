"""Fit the layers of segment on annotated regions, with profiles that lack their clade."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.datasets.transposons import CLASS1_BIT, CLASS2_BIT, Species
from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import encode
from genesuite.io.annotations import read_annotations
from genesuite.io.sequences import read_sequences
from genesuite.methods import te
from genesuite.methods.te import logistic
from genesuite.methods.te.composite import Steps
from genesuite.methods.te.evidence import Scout
from genesuite.methods.te.examples import chosen
from genesuite.methods.te.homology import NO_MATCHES
from genesuite.methods.te.masking import Masking
from training.te_views import SPECIES_CLADES, Study

# Regions of the combiner's benchmark, of which only the CDS are known. Plasmodium has no
# transposons, and alone is fitted on.
OTHERS = {
    "Plasmodium": ("pfalciparum_chr14", "protist"),
    "human": ("hsapiens_tips", "vertebrate"),
    "rice": ("osativa_chr2", "plant"),
    "Podospora": ("panserina_chr7", "fungus"),
}
OTHER_BASES = 1_200_000  # of their longest sequence
BLOCK = 100_000  # bases; a region's two halves take turns at this length
THINNING = 13  # one step in so many is fitted on
ROW_WEIGHT = 0.0025  # for each base, since neighbouring steps say much the same
SPREAD = 0.1  # the prior standard deviation of the coefficients
# Arabidopsis has the oldest copies, and would otherwise be outvoted on what composition is worth.
REGION_WEIGHTS = {"fly": 1.0, "arabidopsis": 3.0, "worm": 1.0, "Plasmodium": 1.0}


class Run(NamedTuple):
    model: str | None = None  # a shipped one, or "own" for that of the region's species
    library: str | None = None  # whole, or a fifth of its families


class Aim(NamedTuple):
    runs: tuple[Run, ...]
    cds_cost: float  # of a masked base of CDS, against one of other host DNA
    miss_cost: float  # and of a missed base of a transposon


AIMS = {
    "alone": Aim((Run(),), cds_cost=12, miss_cost=1.4),
    "model": Aim((Run("own"),), cds_cost=7, miss_cost=2),
    "hits": Aim(
        (Run(None, "whole"), Run("own", "whole"), Run(None, "fifth")), cds_cost=8, miss_cost=1.0
    ),
}


@dataclass(frozen=True, eq=False)
class Region:
    name: str
    clade: str
    bases: Bases
    real: Bools  # the bases of transposons
    host: Bools  # and those that are known to be none
    cds: Bools  # of the host
    species: Species | None = None


def _mask(size: int, parts: list[tuple[int, int]]) -> Bools:
    mask = np.zeros(size, dtype=bool)
    for start, end in parts:
        mask[start:end] = True
    return mask


@cache
def regions(study: Study) -> dict[str, Region]:
    found = []
    for own in study.species():
        bases, truth = encode(own.region.letters), own.region_truth
        real, cds = (
            truth & (CLASS1_BIT | CLASS2_BIT) > 0,
            _mask(len(bases), own.region_spans("CDS")),
        )
        found.append(
            Region(
                own.name, SPECIES_CLADES[own.name], bases, real, truth == 0, cds & (truth == 0), own
            )
        )
    for name, (folder, clade) in OTHERS.items():
        path = study.data / "combiner" / folder
        genome = read_sequences(str(path / "genome.fa.gz"))
        genes = read_annotations(str(path / "reference.gff3.gz"), genetic_code(1), genome)
        longest = max(genes, key=lambda own: len(own.sequence))
        bases = encode(longest.sequence.letters[:OTHER_BASES])
        cds = _mask(len(bases), [part for gene in longest.genes for part in gene.parts])
        found.append(Region(name, clade, bases, cds & False, cds | (name == "Plasmodium"), cds))
    return {region.name: region for region in found}


def steps_of(study: Study, region: Region, run: Run) -> tuple[Steps, bool]:
    """Also whether the model was heeded."""

    def make() -> tuple[Steps, bool]:
        profiles, own, families = study.profiles(region.clade), region.species, []
        if own and run.library:
            families = chosen(
                own.examples, (own.truth > 0) & ((own.folds == 0) | (run.library == "whole"))
            )
        scout = Scout.of(profiles, families, 1)
        evidence = study.kept(
            f"evidence_{region.name}",
            lambda: Scout.of(profiles, [], 1).evidence(region.bases, NO_MATCHES),
        )
        evidence = replace(evidence, matches=scout.copies_of_families(region.bases))
        name = run.model if run.model != "own" else region.name if own else None
        bank, heeded = scout.bank([evidence.counts(1)], te.shipped(name) if name else None)
        return Steps.of(bank, evidence), heeded

    return study.kept(f"steps_{region.name}_{run.model}_{run.library}", make)


class Rows(NamedTuple):
    """Some of the steps that a layer decides."""

    features: Floats
    of_hits: Floats
    places: Ints
    real: Bools
    weights: Floats


Used = Callable[[str, Ints], Bools]  # which places of a region may be fitted on


@cache
def _rows(study: Study, name: str, run: Run, aim: Aim) -> Rows:
    region = regions(study)[name]
    masking = Masking.of(steps_of(study, region, run)[0])
    places, sizes = masking.steps.edges[:-1], np.diff(masking.steps.edges)
    open_steps = (region.real | region.host)[places] & ~masking.steps.matched & ~masking.exons
    own = np.flatnonzero(open_steps)[::THINNING]
    at = places[own]
    costs = np.select([region.real[at], region.cds[at]], [aim.miss_cost, aim.cds_cost], 1)
    weights = ROW_WEIGHT * REGION_WEIGHTS[name] * costs * sizes[own]
    return Rows(masking.features[own], masking.of_hits[own], at, region.real[at], weights)


def _pooled(study: Study, run: Run, aim: Aim, used: Used | None) -> Rows:
    parts = []
    for name in REGION_WEIGHTS:
        if regions(study)[name].species or not run.library:
            rows = _rows(study, name, run, aim)
            parts.append([x[used(name, rows.places)] if used else x for x in rows])
    return Rows(*map(np.concatenate, zip(*parts, strict=True)))


def fit_layers(study: Study, used: Used | None = None) -> dict[str, Floats]:
    """The weights without a model and with one; and then those of hits, which both share."""
    found = {}
    for name in "alone", "model":
        rows = _pooled(study, AIMS[name].runs[0], AIMS[name], used)
        spreads = np.full(rows.features.shape[1], SPREAD)
        found[name] = logistic.fit(rows.features, rows.real.astype(int), rows.weights, spreads, 2)
    parts = []
    for run in AIMS["hits"].runs:
        rows = _pooled(study, run, AIMS["hits"], used)
        odds = logistic.scores_of(rows.features, found["model" if run.model else "alone"]) @ [-1, 1]
        parts.append((odds, rows.of_hits, np.where(rows.real, 1, -1), rows.weights))
    odds, of_hits, signs, weights = map(np.concatenate, zip(*parts, strict=True))

    def loss(values: Floats) -> float:
        return float(weights @ np.logaddexp(0, -signs * (odds + of_hits @ values)))

    # By Bayes' rule, the two shares that a library's silence leaves count at least in full.
    bounds = [(1, None)] * 2 + [(0, None)] * (of_hits.shape[1] - 2)
    return found | {"hits": minimize(loss, np.ones(len(bounds)), bounds=bounds).x}
