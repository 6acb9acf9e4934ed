"""The parts of te_accuracy that use each species' annotated region."""

import numpy as np

from benchmarks import fit_te
from benchmarks.report import calibration, print_table
from benchmarks.transposons import CLASS1_BIT, CLASS2_BIT, IGNORED, Species
from genesuite.arrays import Bools, Floats
from genesuite.genes.sequence import encode, runs
from genesuite.io.text import read_lines
from genesuite.methods import te
from genesuite.methods.te.homology import NO_MATCHES

MIN_LENGTHS = 50, 200, 500, 1000, 2000


def _features(species: Species, kind: str) -> list[tuple[int, int]]:
    lines = read_lines(str(species.folder / "region.genes.gff3.gz"))
    return [(int(f[3]) - 1, int(f[4])) for x in lines if (f := x.split("\t"))[2:3] == [kind]]


def copies(species: list[Species]) -> None:
    """The paper's Figure 1. A copy is tested by the model that lacks its family's fold."""
    rows = []
    for own in species:
        bases, free = encode(own.region.letters), own.region_truth == 0
        fold_of = {e.name: fold for e, fold in zip(own.examples, own.folds, strict=True)}
        places = [
            (int(row[1]), int(row[2]), "copy", fold_of.get(row[6].partition("#")[0], 0))
            for row in own.copies
            if row[3] != "ignore"
        ]
        for start, end in _features(own, "gene"):
            free[start:end] = False
            places.append((start, end, "gene", 0))
        places += [(a, b, "intergenic", 0) for a, b in zip(*runs(free), strict=True)]
        starts, ends, kinds, folds = map(np.array, zip(*places, strict=True))
        for method in "default", "paper":
            calls = own.held_out([bases[a:b] for a, b, *_ in places], folds, method)
            said, cells = calls.best > 0, []
            for length in MIN_LENGTHS:
                long = ends - starts >= length
                right = [
                    (said == (kind == "copy"))[long & (kinds == kind)]
                    for kind in ("copy", "gene", "intergenic")
                ]
                cells.append("/".join(f"{100 * x.mean():.0f}" if len(x) else "-" for x in right))
            rows.append((own.name, method, *cells))
    title = "From each length: copies found/genes passed/intergenic DNA passed"
    print_table(title, ("", "", *map(str, MIN_LENGTHS)), rows)


def _counts(species: Species, called: Bools) -> Floats:
    real, other = species.region_truth & (CLASS1_BIT | CLASS2_BIT) > 0, species.region_truth == 0
    return np.array([(real & called).sum(), (other & called).sum(), real.sum()])


def _cell(counts: Floats) -> str:
    true, false, real = counts
    return f"{true / real:.2f}/{true / max(true + false, 1):.2f}/{fit_te.f1(counts):.3f}"


def segments(species: list[Species]) -> None:
    """Each half of the regions' blocks is scored with the weights that the other half chose."""
    by_fold = [fit_te.fit_segment_weights(species, [1 - fold]) for fold in range(2)]
    rows, added, pairs, host = [], [], [], []
    for own in species:
        size, model = len(own.region), te.shipped(own.name)
        hit, folds = np.zeros(size, dtype=bool), np.arange(size) // fit_te.BLOCK % 2
        for start, end in own.region_hits[["start", "end"]].tolist():
            hit[start:end] = True

        def chances(model, hits=NO_MATCHES, weights=None, own=own, size=size) -> Floats:
            found = te.segment(model, [own.region], hits, weights=weights)[0]
            return found.transposon.at(np.arange(size))

        alone, helped = (
            np.choose(folds, [chances(model, hits, weights) for weights in by_fold])
            for hits in (NO_MATCHES, own.region_hits)
        )
        shipped = chances(model), chances(model, own.region_hits)
        calls = hit, chances(te.shipped(own.name, "paper")), alone, helped, *shipped
        rows.append((own.name, *(_cell(_counts(own, called > 0.5)) for called in calls)))
        added.append((own.name, *_counts(own, (helped > 0.5) & ~hit)[:2], _counts(own, hit)[0]))
        genes, cds, said = np.zeros((3, size), dtype=bool)
        segmented = te.segment(model, [own.region])[0].segments
        spans = (
            _features(own, "gene"),
            _features(own, "CDS"),
            [s[:2] for s in segmented if s.label == "gene"],
        )
        for mask, places in zip((genes, cds, said), spans, strict=True):
            for start, end in places:
                mask[start:end] = own.region_truth[start:end] == 0
        lost = [(called[cds] > 0.5).mean() for called in (alone, helped)]
        host.append((own.name, said[genes].mean(), genes[said].mean(), *lost))
        sample = np.flatnonzero(own.region_truth != IGNORED)[::200]
        pairs += zip(alone[sample], own.region_truth[sample] > 0, strict=True)
    header = (
        "blastn",
        "paper",
        "alone",
        "with blastn",
        "alone, as shipped",
        "with blastn, as shipped",
    )
    print_table("Transposon bases: sensitivity/precision/F1", ("", *header), rows)
    print_table("Bases added to the hits", ("", "true", "false", "true bases in hits"), added)
    header = "gene bases found", "right", "CDS called transposon: alone", "with blastn"
    print_table("Host genes", ("", *header), host)
    edges = [0, 0.1, 0.5, 0.9, 0.99, 1]
    print_table(
        "Posterior without hits", ("", "n", "stated", "transposon"), calibration(pairs, edges)
    )
