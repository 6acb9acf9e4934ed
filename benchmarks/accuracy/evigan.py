"""Score evigan-combine on the seven sets, each with weights fitted without its species."""

import argparse
import csv
import itertools
import random
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from benchmarks.accuracy import evigan_measures as measures
from benchmarks.accuracy.evigan_measures import finder_scores, levels, outcomes
from benchmarks.datasets.eukaryotes import CODE, SETS, SUBSETS, Dataset, read_sets
from benchmarks.report import calibration, write_table
from genesuite.errors import InputWarning
from genesuite.genes.evidence import PREDICTION, Source, Structure
from genesuite.genes.gene import Annotation
from genesuite.io.annotations import read_annotations
from genesuite.io.evidence import EvidenceFile, read_evidence
from genesuite.methods import evigan
from genesuite.methods.evigan.calls import Weights
from genesuite.methods.evigan.default import shipped_weights
from training import evigan as fit_evigan

PAGE = "evigan-combine"
TITLES = "*Arabidopsis*", "fly 2L", "*Plasmodium*", "fly 2R", "human", "*Podospora*", "rice"
CLEAR_LEAD = 2  # points of gene F1 by which two finders must differ to have an order
THINNED = 0.15, 0.35, 0.7  # shares of a source's genes that are kept


@dataclass(frozen=True)
class Bench:
    folder: Path
    sets: list[Dataset]
    held_out: dict[str, Weights]  # by species

    def run(self, data: Dataset, **options: Any) -> list[Annotation]:
        options = {"weights": self.held_out[data.species], **options}
        return evigan.annotate(data.genome, data.sources, **options)[1].annotations

    def gene_f1(self, data: Dataset, sources: Iterable[Source], **options: Any) -> float | None:
        own = replace(data, sources=list(sources))
        return levels(own, self.run(own, **options))[0] if own.sources else None

    def row(self, name: str, measure: Callable[[Dataset], object]) -> list[object]:
        cells = map(measure, self.sets)
        return [name, *(f"{cell:.1f}" if isinstance(cell, float) else cell for cell in cells)]

    def read(self, data: Dataset, pattern: str) -> list[Source]:
        paths = sorted((self.folder / data.name).glob(pattern))
        return read_evidence([EvidenceFile(str(path)) for path in paths], data.genome)

    def evm(self, data: Dataset) -> list[Annotation]:
        paths = sorted((self.folder / data.name / "peer_output").glob("evm_[er]*.gff3.gz"))
        return read_annotations(str(paths[-1]), CODE, data.genome)

    def best_peer(self, program: str, data: Dataset) -> float | None:
        """The best gene F1 of its configurations, as recorded with the data."""
        found = []
        for path in self.folder.glob("**/peers.tsv"):
            with open(path) as file:
                rows = (r for r in csv.DictReader(file, delimiter="\t") if r["set"] == data.name)
                found += [float(r["gene_f1"]) for r in rows if r["method"].startswith(program)]
        return max(found, default=None)


def as_source(reference: list[Annotation]) -> Source:
    """A perfect finder, with the first transcript of each gene."""
    source = Source("reference", PREDICTION)
    for own in reference:
        for name, ((_, gene), *_) in own.named_loci():
            chain = Structure(gene.strand, tuple(sorted(gene.parts)), name=name)
            source.chains[own.sequence.name].append(chain)
    return source


def thinned(source: Source, share: float) -> Source:
    """A random share of its transcripts."""
    rng = random.Random(0)
    chains = {n: [c for c in own if rng.random() < share] for n, own in source.chains.items()}
    return replace(source, chains=chains)


def ranked(data: Dataset) -> list[Source]:
    """The gene finders, from the worst to the best."""
    true = finder_scores(data)
    return sorted((s for s in data.sources if s.name in true), key=lambda s: true[s.name])


def all_sources(bench: Bench) -> None:
    plain = {data.name: bench.run(data) for data in bench.sets}
    shipped = {data.name: bench.run(data, weights=shipped_weights()) for data in bench.sets}
    isoforms = {data.name: bench.run(data, transcripts=2) for data in bench.sets}
    row, f1 = bench.row, bench.gene_f1

    def stated(found: list[Annotation], data: Dataset) -> str:
        [(_, _, mean, right)] = calibration(outcomes(data, found, first=True), [0, 1])
        return f"{mean:.2f} / {right:.2f}"

    rows = [
        row("**default**", lambda d: levels(d, plain[d.name])[0]),
        row("with the shipped weights", lambda d: levels(d, shipped[d.name])[0]),
        row("on EVidenceModeler's input files", lambda d: f1(d, bench.read(d, "evm_format/*.gz"))),
        row("`--isoforms`", lambda d: levels(d, isoforms[d.name])[0]),
        row("`--method paper`", lambda d: f1(d, d.sources, method="paper")),
        row("`--method vote`", lambda d: f1(d, d.sources, method="vote")),
        row("the best single finder", lambda d: max(finder_scores(d).values())),
        row("EVidenceModeler 2.1.0, best weights", lambda d: bench.best_peer("evm", d)),
        row("TSEBRA, best configuration", lambda d: bench.best_peer("tsebra", d)),
    ]
    write_table(PAGE, "all sources", ("Gene F1, %", *TITLES), rows)
    rows = [
        row("transcript F1, %", lambda d: levels(d, plain[d.name])[1]),
        row("the same, `--isoforms`", lambda d: levels(d, isoforms[d.name])[1]),
        row("exon F1, %", lambda d: levels(d, plain[d.name])[2]),
        row("the same, EVidenceModeler", lambda d: levels(d, bench.evm(d))[2]),
        row("nested genes right", lambda d: measures.nested(d, plain[d.name])),
        row("the same, EVidenceModeler", lambda d: measures.nested(d, bench.evm(d))),
        row("offered introns over 10 kb found", lambda d: measures.long_introns(d, plain[d.name])),
        row("the same, `--isoforms`", lambda d: measures.long_introns(d, isoforms[d.name])),
        row("the same, EVidenceModeler", lambda d: measures.long_introns(d, bench.evm(d))),
        row("genes that are half masked", lambda d: measures.half_masked(plain[d.name])),
        row("column 6: mean / share right", lambda d: stated(plain[d.name], d)),
        row("the same, shipped weights", lambda d: stated(shipped[d.name], d)),
    ]
    write_table(PAGE, "details", ("", *TITLES), rows)

    rows = []
    for name, first in ("first", True), ("further", False):
        pairs = [p for d in bench.sets for p in outcomes(d, isoforms[d.name], first)]
        rows += [[name, *own] for own in calibration(pairs, [0, 0.3, 0.5, 0.7, 0.9, 1])]
    write_table(PAGE, "probabilities", ("Transcript", "Column 6", "Count", "Mean", "Right"), rows)

    [human] = [data for data in bench.sets if data.species == "hsapiens"]
    reference = bench.folder / human.name / "reference_with_utrs.gff3.gz"
    rows = [
        [f"{prime}' UTR{words}", *(f"{x:.1f}" for x in figures)]
        for words, found in (("", plain), (", shipped weights", shipped))
        for prime in (5, 3)
        for figures in [measures.utr_scores(reference, human, found[human.name], prime)]
    ]
    write_table(PAGE, "UTRs", ("Human, %", "Sensitivity", "Precision", "F1"), rows)


def other_sources(bench: Bench) -> None:
    row, f1 = bench.row, bench.gene_f1

    def with_copies(data: Dataset) -> list[Source]:
        return [*data.sources, *(replace(ranked(data)[0], name=f"copy{n}") for n in "123")]

    def last_added(data: Dataset) -> str:
        fewer = (f1(data, (s for s in data.sources if s is not gone)) for gone in data.sources)
        return f"{(f1(data, data.sources) or 0) - max(own or 0 for own in fewer):+.1f}"

    def second_added(data: Dataset) -> str:
        best = ranked(data)[-1]
        pairs = (f1(data, [best, other]) or 0 for other in data.sources if other is not best)
        return f"{min(pairs) - (f1(data, [best]) or 0):+.1f}"

    def in_order(data: Dataset) -> str:
        true, weights = finder_scores(data), bench.held_out[data.species]
        rated = evigan.train(data.genome, data.sources, weights=weights).sources
        quality = {source.name: source.quality or 0 for source in rated}
        pairs = [
            (a, b) for a, b in itertools.permutations(true, 2) if true[a] > true[b] + CLEAR_LEAD
        ]
        return f"{sum(quality[a] > quality[b] for a, b in pairs)} of {len(pairs)}"

    def with_subset(name: str) -> list[object]:
        return row(name, lambda d: f1(d, d.subset(name).sources))

    rows = [
        *map(with_subset, list(SUBSETS)[1:]),
        row("all, and three more copies of the worst finder", lambda d: f1(d, with_copies(d))),
        row("the same, `--method paper`", lambda d: f1(d, with_copies(d), method="paper")),
        row("worst change by adding one source to all others", last_added),
        row("worst change by adding one source to the best finder", second_added),
        row("the reference alone", lambda d: f1(d, [as_source(d.reference)])),
        row("the reference and all", lambda d: f1(d, [*d.sources, as_source(d.reference)])),
        row(
            "the same, with weight 100",
            lambda d: f1(d, [*d.sources, replace(as_source(d.reference), weight=100)]),
        ),
        row("pairs of finders that `quality` orders rightly", in_order),
        row("the same, finders only", lambda d: in_order(d.subset("finders only"))),
    ]
    write_table(PAGE, "other sources", ("Gene F1, %", *TITLES), rows)


def partial_sets(bench: Bench) -> None:
    def beside_best(name: str, source: Callable[[Dataset], Source], share: float) -> list[object]:
        def measure(data: Dataset) -> float | None:
            return bench.gene_f1(data, [ranked(data)[-1], thinned(source(data), share)])

        return bench.row(f"with {share:.0%} of {name}", measure)

    rows = [
        bench.row("the best finder alone", lambda d: bench.gene_f1(d, ranked(d)[-1:])),
        *(beside_best("the worst finder", lambda d: ranked(d)[0], own) for own in THINNED),
        *(beside_best("the second best", lambda d: ranked(d)[-2], own) for own in THINNED),
        *(beside_best("the reference", lambda d: as_source(d.reference), own) for own in THINNED),
    ]
    write_table(PAGE, "partial sets", ("Gene F1, %", *TITLES), rows)


def excellent_finder(bench: Bench) -> None:
    data = bench.sets[SETS.index("athaliana_chr5")]
    braker = bench.read(data, "peer_output/braker3*")
    weak = [s for s in data.sources if s.name in ("augustus", "geneid", "snap")]
    choices = {
        "nothing": [],
        **{s.name: [s] for s in weak},
        "those three": weak,
        "all": data.sources,
    }
    cells = [f"{bench.gene_f1(data, [*braker, *own]):.1f}" for own in choices.values()]
    write_table(PAGE, "excellent finder", ("BRAKER3 with", *choices), [["gene F1, %", *cells]])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the sets")
    data_folder = parser.parse_args().data
    warnings.simplefilter("ignore", InputWarning)
    all_sets = read_sets(data_folder)
    examples = fit_evigan.cases(all_sets)
    fitted = {
        species: fit_evigan.fit([e for e in examples if e.data.species != species])
        for species in dict.fromkeys(data.species for data in all_sets)
    }
    for report in all_sources, other_sources, partial_sets, excellent_finder:
        report(Bench(data_folder, all_sets, fitted))
