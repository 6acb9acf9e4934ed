"""Refit the shipped parameters of ecoli-hmm.

The paper's models are trained on the first megabase of E. coli. For the default, the codon tables
and the start model are counted from annotated genes. The weights then make self-trained parses
agree with the annotation (a conditional random field), on whole genomes, short contigs, draft
assemblies and genomes with indels.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.bacteria import BenchmarkSet, Genome, together
from benchmarks.optimise import minimise
from genesuite.arrays import Floats, Ints
from genesuite.genes.finder import coding, starts
from genesuite.genes.finder.assembly import CODONS, START_CODONS, Assembly
from genesuite.genes.finder.features import NEIGHBOURS
from genesuite.genes.finder.parameters import Shipped
from genesuite.genes.finder.parse import FAR, Layout, parse
from genesuite.genes.finder.training import Parsed
from genesuite.genes.gene import Annotation
from genesuite.genes.genetic_code import genetic_code
from genesuite.io.annotations import read_annotations
from genesuite.io.model import format_model
from genesuite.methods.ecoli import model, train_paper
from genesuite.methods.ecoli.default import SHORTEST, Parser

SENSE = np.array([codon not in ("TAA", "TAG", "TGA") for codon in CODONS])
# The annotation may be wrong, so it only tilts the parse, by these log odds.
GENE_TRUST, VERIFIED_TRUST, START_TRUST = 7.0, 6.0, 3.0
PREDICTED_STARTS = {"mtuberculosis": 1.0, "rdenitrificans": 1.5, "saureus": 1.0}
# Where the search begins. The first parses need only be roughly right.
FIRST_WEIGHTS = {
    **{"start": -1.5, "coding": 0.2, "short": 1.5, "very_short": 1.5, "drop": -0.4},
    **{"codon": 0.7, "motif": 0.7, "before": 0.2, "after": 0.3},
    **{"link": 0.5, "log_smaller_side": 2.0, "long_sides": -5.0, "off_core": 0.3},
    **{"tandem_overlap": 2.0, "tandem_0": 1.0, "divergent_overlap": -1.5},
    **{f"{name}_log_overlap": -2.0 for name in ("tandem", "convergent", "divergent")},
}
SHIPPED, TRAINING_BASES = "ecoli-hmm shipped parameters", 1_000_000
INDEL_RATES, INDEL_SEED = (1e-3, 2e-4), 100  # no benchmark uses this seed


def spans(assembly: Assembly, genes: list[Any]) -> tuple[Ints, Ints]:
    """The begin and end of the scorer's genes in the assembly's array."""
    offset = dict(zip((s.name for s in assembly.sequences), assembly.offsets, strict=True))
    ends = np.array([(offset[g.seqid] + g.left - 1, offset[g.seqid] + g.right) for g in genes], int)
    ends, reverse = ends.reshape(-1, 2).T, np.array([gene.strand == "-" for gene in genes], bool)
    begin, end = np.where(reverse, len(assembly.bases) - ends[::-1], ends).copy()
    return begin, end


def count_genes(genomes: list[Genome]) -> tuple[coding.GenericCoding, starts.StartModel]:
    design, contrasts, shares, windows, kinds = [], [], [], [], []
    seen, independent = np.zeros((2, 2, 64, 64))
    for genome in genomes:
        assembly = Assembly(genome.sequences, genetic_code(genome.table))
        plain = [g for g in genome.genes if not g.pseudo and g.parts == 1 and g.length % 3 == 0]
        begin, end = spans(assembly, plain)
        level = coding.local_gc_levels(assembly)[(begin + end) // 2 >> coding.BLOCK_BITS]
        total = (end - begin).sum() / 3
        for own in (level == n for n in np.unique(level)):
            in_frame = coding.count_pairs(assembly, begin[own], end[own] - 3, 3) * np.outer(
                SENSE, SENSE
            )
            any_frame = coding.both_strands(
                coding.count_pairs(assembly, begin[own], end[own] - 3, 1)
            )
            if in_frame.sum() < 3000:
                continue
            ours, all_six = in_frame.sum(axis=0) + 1, any_frame.sum(axis=0) + 3
            contrasts.append(np.log(ours / ours.sum() / (all_six / all_six.sum())) * SENSE)
            design.append((coding.GC_LEVELS[level[own][0]] - 0.5) ** np.arange(3))
            shares.append([(in_frame.sum() / total) ** 0.25])
            for row, pairs in enumerate((in_frame, any_frame)):
                seen[row] += pairs / total
                independent[row] += np.outer(pairs.sum(1), pairs.sum(0)) / pairs.sum() / total
        first = begin[:: len(begin) // 1500 + 1]
        usual, kind = np.nonzero(assembly.codons[first, None] == [*map(CODONS.index, START_CODONS)])
        windows.append(starts.windows(assembly, first[usual]))
        kinds.append(kind)
    single = np.linalg.lstsq(np.multiply(design, shares), np.multiply(contrasts, shares))[0]
    pairs = np.log((seen + 2e-5) / (independent + 2e-5))
    examples = np.concatenate(windows), np.concatenate(kinds), np.ones(sum(map(len, kinds)))
    textbook = textbook_starts()
    start_model = starts.train_motifs(textbook, textbook, *examples, rounds=3)
    return coding.GenericCoding(single.round(3), *pairs.round(3)), start_model


def textbook_starts() -> starts.StartModel:
    """Shine-Dalgarno, the Pribnow box and the archaeal TATA box, at their usual distances."""
    patterns = "NAGGAGGN", "NTANNNTN", "NTTTATAN"
    motifs = np.array([[[6.0 * (b == c) + 1 for b in "ACGT"] for c in p] for p in patterns])
    motifs = np.repeat(motifs[:, :, None] / motifs.sum(axis=2)[:, :, None, None], 4, axis=2)
    place = np.arange(starts.PLACES)
    bells = np.exp(-(((place - [[5], [5], [5.5]]) / [[2], [1], [1.5]]) ** 2) / 2) + 0.003
    return starts.StartModel(
        classes=np.array([0.5, 0.08, 0.08, 0.34]),
        codons=np.tile([0.78, 0.14, 0.08], (4, 1)),
        distances=bells / bells.sum(axis=1, keepdims=True),
        motifs=motifs,
        leader=np.full((4, 4), 0.25),
        context=np.zeros((starts.BEFORE + starts.AFTER, 4, 4)),
        stops=np.zeros((starts.BEFORE + starts.AFTER, 4, 4)),
    )


def agreement(genome: Genome, assembly: Assembly, parsed: Parsed) -> Floats:
    """For each piece, how much the annotation raises or lowers its log weight."""
    pieces, size = parsed.pieces, len(assembly.bases)
    genes = [gene for gene in genome.genes if not gene.pseudo]
    begin, end = spans(assembly, genes)
    # A cut gene ends within a codon.
    ends = np.where(
        pieces.open_end[:, None], pieces.end[:, None] + np.arange(3), pieces.end[:, None]
    )
    right_stop = (pieces.link_out < 0) & np.isin(ends, end).any(axis=1)
    begins = pieces.begin[:, None] - np.arange(3) * (pieces.kind[:, None] == len(START_CODONS))
    right_start = np.isin(begins, begin).any(axis=1)
    trust = np.full(len(right_stop), PREDICTED_STARTS.get(genome.name, START_TRUST))
    sure_begin, sure_end = spans(assembly, genome.verified or [])
    sure = np.isin(pieces.end, sure_end)
    trust[sure], right_start[sure] = VERIFIED_TRUST, np.isin(pieces.begin[sure], sure_begin)

    # A link is right if both of its pieces stay within one gene that has an indel.
    hit = np.full(size, -1, dtype=np.int32)
    for index in np.flatnonzero([gene.hit for gene in genes]):
        hit[begin[index] : end[index]] = index
    owner = np.append(hit[pieces.links.site], -1)
    linked, stays = np.zeros(len(trust), dtype=bool), np.ones(len(trust), dtype=bool)
    for link in pieces.link_in, pieces.link_out:
        first, last = np.append(begin, size)[owner[link]], np.append(end, 0)[owner[link]]
        stays &= (link < 0) | ((pieces.begin >= first - 200) & (pieces.end <= last))
        linked |= link >= 0

    tilt = np.where(right_stop, GENE_TRUST, np.where(pieces.link_out < 0, -GENE_TRUST, 0))
    tilt -= 2 * GENE_TRUST * ~stays
    tilt -= trust * ((pieces.link_in < 0) & ~right_start & (right_stop | linked))
    pseudo = np.zeros(size, dtype=bool)
    for first, last in zip(*spans(assembly, [g for g in genome.genes if g.pseudo]), strict=True):
        pseudo[first:last] = True
    return np.where(pseudo[(pieces.begin + pieces.end) // 2] & ~right_stop, 0, tilt)


@dataclass(frozen=True)
class Example:
    layout: Layout
    features: Floats  # [piece, feature]
    offsets: Floats
    tilt: Floats

    def loss(self, weights: Floats, neighbour_features: Floats) -> tuple[float, Floats]:
        own, neighbours = np.split(weights, [self.features.shape[1]])
        scores = self.features @ own + self.offsets
        table = np.tensordot(neighbours, neighbour_features, 1)
        free, held = (parse(self.layout, s, table) for s in (scores, scores + self.tilt))
        gradient = np.append(
            (free.pieces - held.pieces) @ self.features,
            np.tensordot(neighbour_features, free.neighbours - held.neighbours),
        )
        return free.log_weight - held.log_weight, gradient


def example_of(genome: Genome, shipped: Shipped) -> tuple[Example, list[str]]:
    """The last parse of a self-trained run, without the pieces that neither side would use."""
    parser = Parser(Assembly(genome.sequences, genetic_code(genome.table)), shipped)
    hit = any(gene.hit for gene in genome.genes)
    parsed = parser.apply(parser.model(parser.seed()), SHORTEST, None if hit else 0).genes
    tilt, layout = agreement(genome, parser.assembly, parsed), parsed.pieces.layout
    features = np.column_stack(list(parsed.features.values()))
    scores = features @ [shipped.weights[name] for name in parsed.features] + parsed.offsets
    keep = (parsed.posterior > 1e-5) | (
        parse(layout, scores + tilt, parser.neighbours).pieces > 1e-4
    )
    columns = layout.left, layout.right, layout.reverse, layout.left_link, layout.right_link
    layout = Layout(*(column[keep] for column in columns), layout.n_links)
    return Example(layout, features[keep], parsed.offsets[keep], tilt[keep]), list(parsed.features)


def joined(examples: list[Example]) -> Example:
    layouts = [example.layout for example in examples]
    shift = np.cumsum([0] + [x.right.max(initial=0) + FAR for x in layouts])
    links = np.cumsum([0] + [x.n_links for x in layouts])
    columns = [
        (
            x.left + at,
            x.right + at,
            x.reverse,
            *(np.where(s < 0, s, s + n) for s in (x.left_link, x.right_link)),
        )
        for x, at, n in zip(layouts, shift, links, strict=False)
    ]
    layout = Layout(*map(np.concatenate, zip(*columns, strict=True)), int(links[-1]))
    arrays = zip(*((e.features, e.offsets, e.tilt) for e in examples), strict=True)
    return Example(layout, *map(np.concatenate, arrays))


def with_indels(data: BenchmarkSet, name: str) -> Genome:
    """The genomes take turns at each rate, with and without a bias for homopolymers."""
    turn = list(data.tables).index(name)
    return data.genome(name, INDEL_RATES[turn % 2], 1 if turn % 3 == 2 else 3, INDEL_SEED)


def fit(data: BenchmarkSet, names: list[str], rounds: int = 2) -> Shipped:
    genomes = [data.genome(name) for name in names]
    cases = [piece for genome in genomes for piece in (genome, *genome.contigs(10_000, 20, seed=1))]
    for genome in genomes:
        cases += [together(genome.contigs(4000, 120, seed=1)), with_indels(data, genome.name)]
    # A genome's generic scores should come from other genomes, as a user's will.
    others = {name: count_genes([g for g in genomes if g.name != name]) for name in names}
    weights = defaultdict(float, FIRST_WEIGHTS)
    basis = np.array(list(NEIGHBOURS.values()))
    for _ in range(rounds):
        examples = [example_of(case, Shipped(*others[case.name], weights)) for case in cases]
        example, features = joined([e for e, _ in examples]), [*examples[0][1], *NEIGHBOURS]
        first = np.array([weights[name] for name in features])
        found = minimise(lambda w, e=example: e.loss(w, basis), first, np.ones(len(first)), 1e-4)
        weights = defaultdict(float, zip(features, found.round(4).tolist(), strict=True))
    generic, start_model = count_genes(genomes)
    rounded = {name: table.round(5).clip(1e-5) for name, table in vars(start_model).items()}
    return Shipped(
        generic,
        replace(
            start_model, **rounded | {"context": start_model.context, "stops": start_model.stops}
        ),
        dict(weights),
    )


def first_megabase(data: BenchmarkSet) -> list[Annotation]:
    """The paper's training set was of about this size."""
    path, sequences = data.data / "ecoli-k12.gff3.gz", data.genome("ecoli-k12").sequences
    [whole] = read_annotations(str(path), genetic_code(11), sequences)
    return [replace(whole, genes=tuple(g for g in whole.genes if g.right <= TRAINING_BASES))]


def to_file(shipped: Shipped) -> bytes:
    return format_model(SHIPPED, model.FORMAT_VERSION, shipped.to_json())


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the bacteria data folder")
    parser.add_argument("scripts", type=Path, help="folder with prokaryote.py and add_indels.py")
    parser.add_argument(
        "work", type=Path, help="for genomes with indels, and models; both are reused"
    )
    return parser


def main() -> None:
    args = arguments(__doc__).parse_args()
    data = BenchmarkSet(args.data, args.scripts, args.work)
    folder, genes = Path(model.__file__).parent, first_megabase(data)
    paper = {kind: train_paper(genes, kind).to_json() for kind in ("simple", "complex")}
    (folder / "paper.json").write_bytes(format_model(SHIPPED, model.FORMAT_VERSION, paper))
    (folder / "shipped.json").write_bytes(to_file(fit(data, list(data.tables))))


if __name__ == "__main__":
    main()
