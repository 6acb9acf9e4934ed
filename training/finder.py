"""What fitting the shared gene finder takes, for ecoli-hmm and markov-orf alike."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from benchmarks.datasets.bacteria import Genome, KnownGene
from genesuite.arrays import Floats, Ints
from genesuite.finder import coding, motifs, starts
from genesuite.finder.assembly import BLOCK_BITS, CODONS, START_CODONS, Assembly
from genesuite.finder.candidates import FAR
from genesuite.finder.features import DEEPEST, NEIGHBOURS, neighbour_weights
from genesuite.finder.training import Parsed
from genesuite.finder.windows import POSITIONS, count_context, windows_at
from genesuite.genes.genetic_code import genetic_code
from genesuite.hmm.lattice import Lattice, Neighbours
from genesuite.hmm.weights import Columns, weigh
from genesuite.intervals import columns
from training import crf

SENSE = np.array([codon not in ("TAA", "TAG", "TGA") for codon in CODONS])
# The annotation may be wrong, so it only tilts the parse, by these log odds.
GENE_TRUST, VERIFIED_TRUST, START_TRUST = 7.0, 6.0, 3.0
PREDICTED_START_TRUST = 1.0  # where nobody has curated the starts
UNUSED = 1e-4  # the posterior under which a candidate is left out of a fit
TOLERANCE = 1e-4


def spans(assembly: Assembly, genes: list[KnownGene]) -> tuple[Ints, Ints]:
    """The begin and end of reference genes in the assembly's array."""
    offset = dict(zip((s.name for s in assembly.sequences), assembly.offsets, strict=True))
    rows = [(offset[g.sequence] + g.left, offset[g.sequence] + g.right, g.strand) for g in genes]
    table = columns(rows, 3)
    begin, end = np.where(table[2] < 0, len(assembly.bases) - table[1::-1], table[:2]).copy()
    return begin, end


def count_genes(genomes: list[Genome]) -> tuple[coding.GenericCoding, starts.StartModel]:
    design, contrasts, shares, windows, kinds = [], [], [], [], []
    seen, independent = np.zeros((2, 2, 64, 64))
    for genome in genomes:
        assembly = Assembly(genome.sequences, genetic_code(genome.table))
        plain = [
            g for g in genome.genes if not g.pseudo and g.parts == 1 and (g.right - g.left) % 3 == 0
        ]
        begin, end = spans(assembly, plain)
        begin, end = (x[assembly.is_home(begin) & assembly.is_home(end - 1)] for x in (begin, end))
        level = coding.local_gc_levels(assembly)[(begin + end) // 2 >> BLOCK_BITS]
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
        windows.append(windows_at(assembly, first[usual]))
        kinds.append(kind)
    single = np.linalg.lstsq(np.multiply(design, shares), np.multiply(contrasts, shares))[0]
    pairs = np.log((seen + 2e-5) / (independent + 2e-5))
    around, weights = np.concatenate(windows), np.ones(sum(map(len, kinds)))
    textbook = textbook_starts()
    first = replace(textbook, leader=starts.leader_of(count_context(around, weights), textbook))
    start_model = starts.train_motifs(
        first, textbook, around, np.concatenate(kinds), weights, rounds=3
    )
    return coding.GenericCoding(single.round(3), *pairs.round(3)), start_model


def textbook_starts() -> starts.StartModel:
    """Shine-Dalgarno, the Pribnow box and the archaeal TATA box, at their usual distances."""
    patterns = "NAGGAGGN", "NTANNNTN", "NTTTATAN"
    shares = np.array([[[6.0 * (b == c) + 1 for b in "ACGT"] for c in p] for p in patterns])
    shares /= shares.sum(axis=2, keepdims=True)
    place = np.arange(motifs.PLACES)
    bells = np.exp(-(((place - [[5], [5], [5.5]]) / [[2], [1], [1.5]]) ** 2) / 2) + 0.003
    return starts.StartModel(
        classes=np.array([0.5, 0.08, 0.08, 0.34]),
        codons=np.tile([0.78, 0.14, 0.08], (4, 1)),
        distances=bells / bells.sum(axis=1, keepdims=True),
        motifs=np.repeat(shares[:, :, None], 4, axis=2),
        leader=np.full((4, 4), 0.25),
        context=np.zeros((POSITIONS, 4, 4)),
        stops=np.zeros((POSITIONS, 4, 4)),
    )


def agreement(genome: Genome, parsed: Parsed, start_trust: float) -> Floats:
    """For each candidate, how much the annotation raises or lowers its log weight."""
    assembly, candidates, size = parsed.assembly, parsed.candidates, len(parsed.assembly.bases)
    genes = [gene for gene in genome.genes if not gene.pseudo]
    begin, end = spans(assembly, genes)
    # A cut gene ends within a codon.
    ends = np.where(
        candidates.open_end[:, None],
        candidates.end[:, None] + np.arange(3),
        candidates.end[:, None],
    )
    right_stop = (candidates.link_out < 0) & np.isin(ends, end).any(axis=1)
    begins = candidates.begin[:, None] - np.arange(3) * (
        candidates.kind[:, None] == len(START_CODONS)
    )
    right_start = np.isin(begins, begin).any(axis=1)
    trust = np.full(len(right_stop), start_trust)
    sure_begin, sure_end = spans(assembly, genome.verified)
    sure = np.isin(candidates.end, sure_end)
    trust[sure], right_start[sure] = VERIFIED_TRUST, np.isin(candidates.begin[sure], sure_begin)

    # A link is right if both of its candidates stay within one gene that has an indel.
    hit = np.full(size, -1, dtype=np.int32)
    for index in np.flatnonzero([gene.hit for gene in genes]):
        hit[begin[index] : end[index]] = index
    owner = np.append(hit[candidates.links.site], -1)
    linked, stays = np.zeros(len(trust), dtype=bool), np.ones(len(trust), dtype=bool)
    for link in candidates.link_in, candidates.link_out:
        first, last = np.append(begin, size)[owner[link]], np.append(end, 0)[owner[link]]
        stays &= (link < 0) | ((candidates.begin >= first - 200) & (candidates.end <= last))
        linked |= link >= 0

    tilt = np.where(right_stop, GENE_TRUST, np.where(candidates.link_out < 0, -GENE_TRUST, 0))
    tilt -= 2 * GENE_TRUST * ~stays
    tilt -= trust * ((candidates.link_in < 0) & ~right_start & (right_stop | linked))
    pseudo = np.zeros(size, dtype=bool)
    for first, last in zip(*spans(assembly, [g for g in genome.genes if g.pseudo]), strict=True):
        pseudo[first:last] = True
    return np.where(pseudo[(candidates.begin + candidates.end) // 2] & ~right_stop, 0, tilt)


@dataclass(frozen=True)
class Case:
    """Candidates with their features, and what the annotation says of them."""

    lattice: Lattice
    features: Columns
    offsets: Floats
    tilt: Floats

    @classmethod
    def of(
        cls, genome: Genome, parsed: Parsed, weights: Mapping[str, float], start_trust: float
    ) -> Self:
        """Without the candidates that neither side would use under about these weights."""
        tilt, lattice = agreement(genome, parsed, start_trust), parsed.candidates.lattice
        features = dict(parsed.features)
        for name, values in parsed.link_features.items():
            features[name] = np.zeros(len(lattice))
            features[name][parsed.candidates.linked] = values
        scores = weigh(features, weights) + parsed.offsets
        free, held = (lattice.sum(x, neighbour_weights(weights)) for x in (scores, scores + tilt))
        keep = np.flatnonzero(np.maximum(free.posterior, held.posterior) > UNUSED)
        features = {name: values[keep] for name, values in features.items()}
        return cls(lattice[keep], features, parsed.offsets[keep], tilt[keep])

    @classmethod
    def joined(cls, cases: Sequence[Self]) -> Self:
        """End to end."""
        parts = [case.lattice for case in cases]
        shifts = np.cumsum([0] + [x.right.max(initial=0) + FAR for x in parts])
        links = np.cumsum([0] + [x.n_links for x in parts])
        rows = [
            (
                x.left + shift,
                x.right + shift,
                x.reverse,
                *(np.where(s < 0, s, s + before) for s in (x.left_link, x.right_link)),
            )
            for x, shift, before in zip(parts, shifts, links, strict=False)
        ]
        return cls(
            Lattice(*map(np.concatenate, zip(*rows, strict=True))),
            {name: np.concatenate([c.features[name] for c in cases]) for name in cases[0].features},
            np.concatenate([case.offsets for case in cases]),
            np.concatenate([case.tilt for case in cases]),
        )

    def first(self, count: int) -> "Case":
        """The leftmost candidates."""
        keep = np.arange(min(count, len(self.tilt)))
        features = {name: values[keep] for name, values in self.features.items()}
        return Case(self.lattice[keep], features, self.offsets[keep], self.tilt[keep])

    def example(self, given: Mapping[str, float], fixed: Collection[str]) -> crf.Example:
        """For fitting how far each weight, but the `fixed` ones, lies from those `given`."""

        def summed(scores: list[Floats], tilt: Floats | float) -> tuple[float, list[Floats]]:
            sums = self.lattice.sum(scores[0] + tilt, Neighbours(scores[1], DEEPEST))
            return sums.log_weight, [sums.posterior, sums.neighbour_counts]

        fitted = [
            {name: values for name, values in block.items() if name not in fixed}
            for block in (self.features, NEIGHBOURS)
        ]
        return crf.Example(
            free=partial(summed, tilt=0.0),
            held=partial(summed, tilt=self.tilt),
            features=fitted,
            offsets=[self.offsets + weigh(self.features, given), weigh(NEIGHBOURS, given)],
        )


def fit_weights(
    cases: Sequence[Case],
    start: Mapping[str, float],
    precision: float,
    centre: Mapping[str, float],
    fixed: Mapping[str, float],
) -> dict[str, float]:
    """Under a Gaussian prior around `centre`. Weights that a mapping lacks are zero in it."""
    case, given = Case.joined(cases), {**centre, **fixed}
    names = [name for name in [*case.features, *NEIGHBOURS] if name not in fixed]
    first = {name: start.get(name, 0.0) - given.get(name, 0.0) for name in names}
    steps = crf.fit([case.example(given, fixed)], first, precision, tolerances=[TOLERANCE])
    return {name: round(given.get(name, 0) + x, 4) for name, x in steps.items()} | dict(fixed)


def rounded(model: starts.StartModel) -> starts.StartModel:
    """Short in JSON, with no probability of zero."""
    tables = {name: table.round(5).clip(1e-5) for name, table in vars(model).items()}
    return replace(model, **tables | {"context": model.context, "stops": model.stops})
