"""Fit the weights of evigan-combine's default.

The score is a conditional random field over candidate transcripts. Any annotated isoform is a
right answer; for a gene without one among the candidates, the nearest candidates are.
"""

import argparse
from collections import defaultdict
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from benchmarks.datasets.eukaryotes import CODE, SUBSETS, Dataset, read_sets
from genesuite.arrays import Bools, Floats, Ints
from genesuite.hmm.lattice import Lattice
from genesuite.hmm.weights import Columns
from genesuite.io.formats.model import format_model
from genesuite.methods.evigan import default
from genesuite.methods.evigan.calls import Weights
from genesuite.methods.evigan.chains import Chains, Cuts
from genesuite.methods.evigan.checking import check
from genesuite.methods.evigan.element_features import Features
from genesuite.methods.evigan.learning import learn
from genesuite.methods.evigan.pool import Pool
from genesuite.methods.evigan.regions import Evidence, in_batches
from genesuite.methods.evigan.scoring import Scored
from training import crf

PRECISION = 2.0  # of the Gaussian prior on each weight of the score
CALIBRATION_PRECISION = 0.5  # the same for the probabilities
ROUNDS = 3  # of fitting and searching in turn
LEAST_LIKENESS = 0.3  # the share of exon ends by which a candidate can stand in for a gene
PARTIAL = -1000.0  # the score of each open end, which bars a candidate


@dataclass(frozen=True, eq=False)
class Case:
    """One set with one choice of sources."""

    data: Dataset
    weight: float
    evidence: Evidence
    pools: list[Pool]


def case_of(data: Dataset, weight: float) -> Case:
    kinds = [source.kind for source in data.sources]
    evidence = Evidence(data.genome, data.sources)
    batches = (check(evidence.batch(own), kinds, CODE) for own in in_batches(evidence.regions))
    return Case(data, weight, evidence, [pool for own in batches for pool in default.pools_of(own)])


def cases(sets: list[Dataset]) -> list[Case]:
    """A set's own sources weigh half, and its other choices of sources together the other half."""
    found = []
    for whole in sets:
        choices = {tuple(own.sources): own for own in map(whole.subset, SUBSETS) if own.sources}
        del choices[tuple(whole.sources)]
        found.append(case_of(whole, 0.5))
        found += [case_of(own, 0.5 / len(choices)) for own in choices.values()]
    return found


def truth(pool: Pool, data: Dataset) -> dict[Cuts, tuple[str, str | None]]:
    """The annotated transcripts of a pool's strand, each with its sequence and gene."""
    strand, by_name = pool.strand, {own.sequence.name: own.genes for own in data.reference}
    found = [
        (number, gene, (region.sequence.name, gene.locus))
        for number, region in enumerate(strand.batch.regions)
        for gene in by_name[region.sequence.name]
        if gene.strand == strand.sign and region.start <= gene.left and gene.right <= region.end
    ]
    regions = np.array([number for number, _, _ in found], dtype=int)
    exons = Chains.of([sorted(gene.parts) for _, gene, _ in found])
    loci = [locus for _, _, locus in found]
    return dict(zip(strand.place_chains(regions, exons).cuts(), loci, strict=True))


def answers(pool: Pool, data: Dataset) -> list[Ints]:
    """For each annotated gene, its best candidates. Of genes that overlap, the longest stays."""
    left, right = pool.chains.left, pool.chains.right
    genes, candidates = defaultdict(list), pool.transcripts.exons.cuts()
    for transcript, locus in truth(pool, data).items():
        genes[locus].append(transcript)
    found = []
    for isoforms in genes.values():
        likeness: dict[int, float] = defaultdict(float)
        for known in isoforms:
            near = (left < known[-1]) & (right > known[0]) & (pool.open_ends == 0)
            for index in np.flatnonzero(near).tolist():
                a, b = set(known), set(candidates[index])
                likeness[index] = max(likeness[index], 2 * len(a & b) / (len(a) + len(b)))
        if (best := max(likeness.values(), default=0)) > LEAST_LIKENESS:
            found.append(np.array([index for index, value in likeness.items() if value == best]))
    kept: list[tuple[int, int, Ints]] = []
    for own in sorted(found, key=lambda own: left[own].min() - right[own].max()):
        start, end = left[own].min(), right[own].max()
        if all(start >= other_end or end <= other_start for other_start, other_end, _ in kept):
            kept.append((start, end, own))
    return [own for _, _, own in kept]


def as_example(case: Case, scored: list[Scored]) -> crf.Example:
    """A case's candidates on one line. References hold no partial genes, so none are used."""
    pools = [own.pool for own in scored]
    shifts = np.cumsum([0, *(pool.strand.size + 1 for pool in pools)])
    firsts = np.cumsum([0, *(pool.size for pool in pools)])
    shift = shifts[:-1].repeat(np.diff(firsts))
    lattice = Lattice(
        left=np.concatenate([pool.chains.left for pool in pools]) + shift,
        right=np.concatenate([pool.chains.right for pool in pools]) + shift,
    )
    genes = [
        own + first
        for pool, first in zip(pools, firsts, strict=False)
        for own in answers(pool, case.data)
    ]
    right = np.concatenate([np.zeros(0, dtype=int), *genes])
    gene = np.repeat(np.arange(len(genes)), [len(own) for own in genes])

    def free(scores: list[Floats]) -> tuple[float, list[Floats]]:
        found = lattice.sum(scores[0])
        return found.log_weight, [found.posterior]

    def held(scores: list[Floats]) -> tuple[float, list[Floats]]:
        sums, used = np.full(len(genes), -np.inf), np.zeros(len(lattice))
        np.logaddexp.at(sums, gene, scores[0][right])
        used[right] = np.exp(scores[0][right] - sums[gene])
        return float(sums.sum()), [used]

    barred = PARTIAL * np.concatenate([pool.open_ends for pool in pools])
    columns = _joined([own.features for own in scored])
    return crf.Example(free, held, [columns], offsets=[barred], share=case.weight)


def _joined(blocks: list[Features]) -> Columns:
    return {name: np.concatenate([own[name] for own in blocks]) for name in blocks[0]}


def score_pools(case: Case, weights: Weights | None) -> list[Scored]:
    """Without weights, the sources' own transcripts under the first guess of their ratings."""
    ratings, _ = learn(case.pools, case.evidence, weights and weights.score)
    if weights is None:
        return [Scored(pool, ratings, defaultdict(float)) for pool in case.pools]
    model = default.Default(ratings, weights)
    return [Scored(model.widened(pool), ratings, weights.score) for pool in case.pools]


def fit(training: list[Case]) -> Weights:
    """The weights decide which candidates there are, so fit and search take turns."""
    weights = None
    for _ in range(ROUNDS):
        examples = [as_example(case, score_pools(case, weights)) for case in training]
        start = weights.score if weights else dict.fromkeys(examples[0].features[0], 0.0)
        weights = Weights(_rounded(crf.fit(examples, start, PRECISION)), {}, {})
    assert weights is not None
    searched = [(case, score_pools(case, weights)) for case in training]
    return Weights(weights.score, *fit_probabilities(searched))


def fit_probabilities(searched: list[tuple[Case, list[Scored]]]) -> list[dict[str, float]]:
    """The weights for first and for further transcripts."""
    rows: list[list[tuple[Features, Bools, Floats]]] = [[], []]
    for case, pools in searched:
        for scored in pools:
            known, chosen = truth(scored.pool, case.data), scored.choose()
            real = np.array(
                [cuts in known for cuts in scored.pool.transcripts.exons.cuts()], dtype=bool
            )
            firsts, pairs = np.array(chosen, dtype=int), scored.rivals(chosen)
            own_values = {name: column[firsts] for name, column in scored.as_first().items()}
            for own, which, values in (
                (rows[0], firsts, own_values),
                (rows[1], pairs[0], scored.as_further(*pairs)),
            ):
                own.append((values, real[which], case.weight * (scored.pool.open_ends[which] == 0)))
    return list(map(_logistic, rows))


def _logistic(rows: list[tuple[Features, Bools, Floats]]) -> dict[str, float]:
    """A logistic model is a random field in which each candidate stands alone."""
    columns = _joined([own for own, _, _ in rows])
    real, weight = (np.concatenate([row[n] for row in rows]) for n in (1, 2))

    def free(scores: list[Floats]) -> tuple[float, list[Floats]]:
        return float(weight @ np.logaddexp(0, scores[0])), [weight * expit(scores[0])]

    def held(scores: list[Floats]) -> tuple[float, list[Floats]]:
        return float(weight * real @ scores[0]), [weight * real]

    example = crf.Example(free, held, [columns])
    return _rounded(crf.fit([example], dict.fromkeys(columns, 0.0), CALIBRATION_PRECISION))


def _rounded(weights: dict[str, float]) -> dict[str, float]:
    return {name: round(value, 3) for name, value in weights.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with the sets")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the weights, as JSON")
    args = parser.parse_args()
    fitted = asdict(fit(cases(read_sets(args.data))))
    args.output.write_bytes(format_model("evigan-combine weights", 1, fitted))
