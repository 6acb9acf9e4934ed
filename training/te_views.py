"""What the shipped classifier is fitted on and scored on: sequences as users might give them.

Each is measured with profiles that lack its own clade, as a new species' are.
"""

import itertools
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.random import Generator

from benchmarks.datasets.transposons import FOLDERS, Species
from benchmarks.datasets.transposons_wide import Record, read_records
from genesuite.arrays import Bases
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import other_strand
from genesuite.intervals import Part, batches, shared_length
from genesuite.io.annotations import read_annotations
from genesuite.io.sequences import read_sequences
from genesuite.methods import te
from genesuite.methods.te.clues import Clues
from genesuite.methods.te.domains import Domains, ProteinProfiles, plain_frames
from genesuite.methods.te.training import central
from training import te_profiles

CLADES = "vertebrate", "insect", "nematode", "mollusc", "fungus", "plant", "protist"
SCORED = 100  # the first records of each kind and species
MOST = {"te": 450, "gene": 200, "noncoding": 300, "unspliced": 350}  # of a species
FRAGMENT_LENGTHS = 120, 1500  # bases, drawn evenly on a log scale
FRAGMENTS = {"te": 2, "gene": 1, "noncoding": 2, "unspliced": 2}  # of each record
CODING_FRAGMENT = 150  # bases of CDS from which a fragment of a gene must be called one
LONG_NONCODING = 40  # chains of three to six pieces of each species, which has none so long
RANDOM_SEQUENCES, RANDOM_GC, RANDOM_LENGTHS = 60, (0.15, 0.7), (100, 8000)  # for each clade
INVADED_GENES = 80  # of each clade, at most
INSERT, INSERTS = 700, (2, 12)  # the most bases of their transposon, and its number of copies
DIVERGENCE = 0.1  # the share of a copy's bases that are drawn anew
# Regions of the combiner's benchmark, whose genes are taken with their introns.
REGIONS = {
    "hsapiens_tips": "vertebrate",
    "panserina_chr7": "fungus",
    "pfalciparum_chr14": "protist",
}
SPECIES_CLADES = {"fly": "insect", "arabidopsis": "plant", "worm": "nematode"}


@dataclass(frozen=True, eq=False)
class View:
    record: Record
    form: str  # whole, central (500 bases), fragment or made
    label: str  # as the record's, or host if it may be gene or noncoding
    bases: Bases


@dataclass(frozen=True)
class Study:
    """The data, and a folder that keeps slow results; empty it after changing the code."""

    data: Path
    work: Path

    def kept(self, name: str, make: Callable[[], Any]) -> Any:
        path = self.work / f"{name}.pickle"
        if not path.exists():
            path.write_bytes(pickle.dumps(make()))
        return pickle.loads(path.read_bytes())

    def species(self) -> list[Species]:
        return [Species(n, self.data / "transposons" / x, self.work) for n, x in FOLDERS.items()]

    def stored_profiles(self, without: str | None) -> dict[str, np.ndarray]:
        return self.kept(
            f"profiles_{without}",
            lambda: te_profiles.build(self.data, self.work, lambda x: x.clade != without),
        )

    def profiles(self, without: str | None) -> ProteinProfiles:
        return ProteinProfiles.of(self.stored_profiles(without))

    def views(self, clade: str) -> list[View]:
        return self.kept(f"views_{clade}", lambda: _views(self, clade))

    def domains(self, clade: str) -> Domains:
        def search() -> Domains:
            profiles, sequences = self.profiles(clade), [view.bases for view in self.views(clade)]
            parts, before = [], 0
            for batch in batches(sequences, map(len, sequences), 1_000_000):
                parts.append(profiles.search(plain_frames(batch, 1)))
                parts[-1]["query"] += before
                before += len(batch)
            return np.concatenate(parts)

        return self.kept(f"domains_{clade}", search)

    def clues(self, clade: str) -> Clues:
        def measure() -> Clues:
            sequences = [view.bases for view in self.views(clade)]
            return Clues.of(sequences, plain_frames(sequences, 1), self.domains(clade), 1)

        return self.kept(f"clues_{clade}", measure)


@cache
def _unspliced(study: Study) -> list[tuple[Record, te.Example]]:
    sets = [(own.name, SPECIES_CLADES[own.name], own.examples) for own in study.species()]
    for name, clade in REGIONS.items():
        folder = study.data / "combiner" / name
        genome = read_sequences(str(folder / "genome.fa.gz"))
        genes = read_annotations(str(folder / "reference.gff3.gz"), genetic_code(1), genome)
        sets.append((name, clade, te.host_genes(genes)[0]))
    return [
        (Record(gene.name, name, clade, "unspliced", rank, gene.bases), gene)
        for name, clade, examples in sets
        for rank, gene in enumerate([x for x in examples if x.exons][: MOST["unspliced"]])
    ]


def _records(study: Study, clade: str) -> list[Record]:
    return [x for x in read_records(study.data) if x.clade == clade and x.rank < MOST[x.kind]]


def _views(study: Study, clade: str) -> list[View]:
    rng, views = np.random.default_rng(CLADES.index(clade)), []

    def length(bounds: tuple[int, int]) -> int:
        return int(np.exp(rng.uniform(*np.log(bounds))))

    sources = [(x, ()) for x in _records(study, clade) if x.may_be_fitted or x.rank < SCORED]
    sources += [(x, gene.exons) for x, gene in _unspliced(study) if x.clade == clade]
    for record, exons in sources:
        views.append(View(record, "whole", "gene" if exons else record.label, record.bases))
        if record.rank < SCORED and len(record.bases) >= 500 and not exons:
            views.append(View(record, "central", record.label, central(record.bases, 500)))
        for _ in range(FRAGMENTS[record.kind] * record.may_be_fitted):
            if (size := length(FRAGMENT_LENGTHS)) < len(record.bases):
                start, label = int(rng.integers(len(record.bases) - size + 1)), record.label
                if exons:
                    coding = shared_length([(start, start + size)], exons)
                    label = "gene" if coding >= CODING_FRAGMENT else "host"
                views.append(View(record, "fragment", label, record.bases[start : start + size]))
    pieces = [x for x, _ in sources if x.kind == "noncoding"]
    for species in sorted({x.species for x in pieces}):
        own = [x for x in pieces if x.species == species]
        for _ in range(LONG_NONCODING):
            chain = [own[n].bases for n in rng.choice(len(own), rng.integers(3, 7), replace=False)]
            views.append(View(own[-1], "made", "noncoding", np.concatenate(chain)))
    for gc in rng.uniform(*RANDOM_GC, RANDOM_SEQUENCES):
        shares = np.array([1 - gc, gc, gc, 1 - gc]) / 2
        bases = rng.choice(4, length(RANDOM_LENGTHS), p=shares).astype(np.uint8)
        views.append(
            View(
                Record("random", "random", clade, "noncoding", 0, bases), "made", "noncoding", bases
            )
        )
    short = [x for x, _ in sources if x.kind == "te" and x.may_be_fitted and len(x.bases) < INSERT]
    genes = [(x, exons) for x, exons in sources if len(exons) > 1]
    for record, exons in genes[:: 1 + len(genes) // INVADED_GENES]:
        family = short[rng.integers(len(short))].bases
        bases = _invaded(record.bases, exons, family, [x.bases for x in pieces], rng)
        views.append(View(record, "made", "gene", bases))
    return views


def _invaded(
    gene: Bases, exons: tuple[Part, ...], family: Bases, pieces: list[Bases], rng: Generator
) -> Bases:
    """A gene with long introns that hold copies of one short family, as a mammal's do."""
    middles = [(start + end) // 2 for (_, start), (end, _) in itertools.pairwise(exons)]
    cuts = np.sort(rng.choice(middles, rng.integers(*INSERTS)))
    *parts, last = np.split(gene, cuts)
    grown = []
    for part in parts:
        copy = family if rng.random() < 0.5 else other_strand(family)
        copy = np.where(rng.random(len(copy)) < DIVERGENCE, rng.integers(4, size=len(copy)), copy)
        grown += [part, copy, *([pieces[rng.integers(len(pieces))]] if pieces else [])]
    return np.concatenate([*grown, last]).astype(np.uint8)
