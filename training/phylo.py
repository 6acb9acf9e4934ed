"""Refit what phylo-annotate's default method adds to ssa-annotate's. Needs MAFFT.

The weights maximise the probability of the reference genes, with ssa-annotate's weights held
fixed. They are fitted on whole alignments, on pieces of them, and on a few close rows of them.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from benchmarks.datasets.rna_viruses import CODE, distinct_genomes
from benchmarks.datasets.virus_alignments import Case, all_cases, close_rows, piece, with_lost_base
from benchmarks.datasets.virus_damage import Indel
from genesuite.arrays import Bools, Ints
from genesuite.genes.gene import Annotation, Gene, along
from genesuite.hmm.weights import weigh
from genesuite.io.formats.model import format_model, read_model
from genesuite.methods import ssa
from genesuite.methods.ssa import products
from genesuite.methods.ssa.candidates import Kind, locate
from genesuite.methods.ssa.features import state_features
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.phylo import default, model
from genesuite.methods.ssa.phylo.agreement import Panel
from genesuite.methods.ssa.phylo.comparison import compare
from genesuite.methods.ssa.phylo.products import HOPELESS, product_features
from genesuite.methods.ssa.products import indels, shifts, splicing
from genesuite.methods.ssa.products.proposals import INDEL, INTRON, SHIFT, Proposals
from genesuite.methods.ssa.strand_calls import StrandCalls
from training import crf, ssa_chain, ssa_products
from training.ssa import ALL, TOLERANCE
from training.ssa_chain import Labelled
from training.ssa_products import Judged

PRECISION = 1.0  # of each weight's Gaussian prior
INTRON_PRECISION = 0.5  # an alignment must be able to outweigh odds of one in thousands
VARIANT_SHARE = 0.2  # of a piece or a few rows, beside the whole alignment
CLOSE_ROWS = 2  # relatives in a variant of few rows
TYPICAL_FAMILY = 2  # alignments; each in a family of so many counts once
MOST_ROWS = 4  # annotated rows of one alignment that are learnt from
# The references hold too few nonsense mutations to teach that a stop which the relatives lack is
# not read through.
UNFITTED = {"stop_of_its_own": -12.0}
IMPROBABLE = 3e-4  # a wrong entry of lower probability adds nothing to the fit but time


@dataclass(frozen=True, eq=False)
class Seen:
    """One annotated row, ready to be learnt from."""

    fold: str
    share: float
    reference: Annotation
    row: default.Row
    single: ssa.Model

    @cached_property
    def strands(self) -> list[default.Weighed]:
        return self.row.gather((), model.Model(self.single, weights={}))

    def calls(self, chain: model.Model) -> list[StrandCalls]:
        return [strand.calls((), chain) for strand in self.strands]


def fit(cases: list[Case], single: ssa.Model) -> model.Model:
    return fit_folds(cases, {ALL: single}, lambda family: ALL)[ALL]


def fit_folds(
    cases: list[Case], singles: dict[str, ssa.Model], fold_of: Callable[[str], str]
) -> dict[str, model.Model]:
    """For each of ssa-annotate's models, one without the same fold; under `ALL`, one of all cases.

    Each row is described with the model of its own fold, which has not seen it.
    """
    whole, variants, broken = [], [], []
    kin = Counter(case.family for case in cases)
    for case in cases:
        rng, fold = np.random.default_rng(len(case.alignment.sequences[0])), fold_of(case.family)
        # Twenty alignments of one family should not outvote the only one of another.
        share, single = (TYPICAL_FAMILY / kin[case.family]) ** 0.5, singles[fold]
        whole += seen_rows(case, fold, share, single)
        variant = close_rows(case, rng, CLOSE_ROWS) if rng.random() < 0.5 else piece(case, rng)
        variants += seen_rows(variant, fold, share * VARIANT_SHARE, single, most=1)
        if damage := with_lost_base(case, rng):
            broken.append((*seen_rows(damage[0], fold, share, single), damage[1]))
    return with_products(fit_chains(whole + variants, singles), whole, broken)


def fit_chains(rows: list[Seen], singles: dict[str, ssa.Model]) -> dict[str, model.Model]:
    strands = defaultdict(list)
    for seen in rows:
        strands[seen.fold] += labelled_strands(seen)
    examples = [(f, one.example()) for f, own in strands.items() for one in ssa_chain.joined(own)]
    models = {}
    for fold in dict.fromkeys([ALL, *strands]):
        kept = [example for own, example in examples if own != fold or fold == ALL]
        first = {name: models[ALL].weights[name] if models else 0.0 for name in kept[0].features[0]}
        weights = crf.fit(kept, first, PRECISION, [TOLERANCE])
        models[fold] = model.Model(singles[fold], weights | UNFITTED)
    return models


def with_products(
    chains: dict[str, model.Model], whole: list[Seen], broken: list[tuple[Seen, Indel]]
) -> dict[str, model.Model]:
    models = dict(chains)
    judged = [(s.fold, *x) for s in whole for x in judged_proposals(s, models[s.fold])]
    for seen, indel in broken:
        [calls] = (c for c in seen.calls(models[seen.fold]) if c.strand.sign == indel.sign)
        if pairs := indels.propose(calls):
            right = ssa_products.are_the_indel(pairs, indel)
            judged += [(seen.fold, *x) for x in _judged(pairs, right, seen)]
    for fold, fitted in models.items():
        weights = {
            kind: ssa_products.fit_weights(
                [one for own, k, one in judged if k == kind and (own != fold or fold == ALL)],
                start=models[ALL].products.get(kind, {}),
                precision=INTRON_PRECISION if kind == INTRON else PRECISION,
            )
            for kind in (SHIFT, INTRON, INDEL)
        }
        models[fold] = replace(fitted, products=weights)
    return models


def seen_rows(
    case: Case, fold: str, share: float, single: ssa.Model, most: int = MOST_ROWS
) -> list[Seen]:
    names = case.alignment.names
    comparison = compare(case.alignment, case.tree, CODE)
    panel = Panel.of(comparison, single)
    references = case.references[:: -(-len(case.references) // most) or 1]
    return [
        Seen(
            fold,
            share / len(references) ** 0.5,
            reference,
            default.Row.of(comparison, panel, names.index(reference.sequence.name), (), single),
            single,
        )
        for reference in references
    ]


def labelled_strands(seen: Seen) -> Iterator[Labelled]:
    """Without the entries that both the row alone and the shipped weights find improbable."""
    weights = seen.single.weights
    for weighed in (own for own in seen.strands if len(own.near_cognate)):
        strand, lattice = weighed.described, weighed.described.lattice
        genes = along(seen.reference.genes, lattice.strand.sign, lattice.strand.size)
        right, needed = label(lattice, genes, weighed.near_cognate)
        kept = right | weighed.near_cognate
        for added in 0.0, weigh(weighed.features, model.shipped_model().weights):
            kept |= strand.posterior(weights, added).entries[lattice.entry_step] > IMPROBABLE
        if kept.any():
            fewer, orfs = ssa_chain.only(lattice, kept)
            fitted = {name: x[kept] for name, x in weighed.features.items() if name not in UNFITTED}
            whole = replace(
                ssa_chain.labelled(fewer, right[kept], orfs.searchsorted(needed), seen.share),
                entry_offsets=fewer.by_step(strand.entry_features.weigh(weights)[kept], -np.inf),
                state_offsets=state_features(fewer, strand.context).weigh(weights),
                entry_features=ssa_chain.by_step(fewer, fitted),
            )
            yield ssa_chain.cut_open(whole, fewer)


def judged_proposals(seen: Seen, chain: model.Model) -> Iterator[tuple[str, Judged]]:
    for calls in (calls for calls in seen.calls(chain) if calls.may_code):
        introns = splicing.propose(default.without_unknown_starts(calls))
        for found in filter(None, (shifts.propose(calls), introns)):
            yield from _judged(found, ssa_products.are_right(found, seen.reference), seen)
        if pairs := indels.propose(calls):
            yield from _judged(pairs, np.zeros(len(pairs), dtype=bool), seen)


def _judged(proposals: Proposals, right: Bools, seen: Seen) -> Iterator[tuple[str, Judged]]:
    """With the alignment's features, and the row's own log odds as offsets."""
    alone = products.scorer(seen.single)(proposals)
    if (kept := alone > HOPELESS).any():
        evidence = seen.row.evidence[proposals.calls.strand.sign]
        columns = product_features(proposals, alone, evidence)
        yield proposals.kind, Judged(seen.share, columns, alone, proposals.group, right)[kept]


def label(lattice: Lattice, genes: list[Gene], near_cognate: Bools) -> tuple[Bools, Ints]:
    """As for one sequence, but exons are free, and a gene without an AUG has a start.

    That is its near-cognate codon if this is among the entries, and else any unknown start.
    """
    right, needed = ssa_chain.label(lattice, genes)
    entries, strand = lattice.entries, lattice.strand
    for gene in genes:
        spliced = len(gene.parts) > 1 and not gene.frameshift
        start, end = gene.parts[0][0], gene.parts[-1][1]
        codons = np.array([start, end - 3]) + strand.turn.start
        first, last = locate(strand, lattice.orfs, codons)[0]
        here = (entries.position - start) % strand.size == 0
        if last >= 0 and last not in needed:
            unknown = (entries.orf == last) & (entries.kind == Kind.UNKNOWN)
            if unknown.any() and not spliced:
                right = np.where(entries.orf == last, unknown, right)
                needed = np.append(needed, last)
            else:
                right |= entries.orf == last
        if (here & near_cognate).any() and not gene.partial_start:
            right = np.where(entries.orf == first, here & near_cognate, right)
            needed = np.union1d(needed, first)
        if spliced and first not in needed:
            right |= here  # it codes, after all
    return right, needed


def to_file(fitted: model.Model) -> bytes:
    return format_model("phylo-annotate", model.FORMAT_VERSION, fitted.to_json())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="+", help="folders of annotated genomes")
    parser.add_argument("work", type=Path, help="for MAFFT's alignments, which are reused")
    parser.add_argument("--single", help="ssa-annotate's model (default: the shipped one)")
    parser.add_argument("-o", "--output", type=Path, required=True, help="the model to write")
    args = parser.parse_args()
    args.work.mkdir(exist_ok=True)
    single = ssa.model.shipped_model()
    if args.single:
        single = read_model(
            args.single, "ssa-annotate", ssa.model.FORMAT_VERSION, ssa.Model.from_json
        )
    cases = all_cases(args.data, distinct_genomes(args.data), args.work)
    args.output.write_bytes(to_file(fit(cases, single)))


if __name__ == "__main__":
    main()
