"""The default method: the eight states on each strand, with fitted weights on whole genes."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from genesuite.arrays import Ints
from genesuite.genes.gene import Annotation, Gene, along, in_order
from genesuite.genes.genetic_code import GeneticCode
from genesuite.genes.sequence import Sequence
from genesuite.hmm.jit import kernel
from genesuite.intervals import Track
from genesuite.methods.ssa import backbone, features, products
from genesuite.methods.ssa.candidates import Entries, find_entries, find_orfs, outside_repeats
from genesuite.methods.ssa.chain import Posterior
from genesuite.methods.ssa.frames import StrandPosterior, annotation_of
from genesuite.methods.ssa.lattice import Lattice, clear_of, known_frames, lay_out
from genesuite.methods.ssa.model import TYPICAL_GC, CodonTables, Model
from genesuite.methods.ssa.products.observed import Junction
from genesuite.methods.ssa.products.proposals import Scorer
from genesuite.methods.ssa.strand_calls import Described, StrandCalls
from genesuite.signals.gaps import flag_unknown_bases
from genesuite.signals.repeats import SimpleRepeats
from genesuite.signals.strand import Orfs, Strand

ROOM = 210  # bases clear of the other strand's genes; a lone gene with fewer is never likely


def gc_content(strand: Strand) -> float:
    a, c, g, t = strand.base_counts.tolist()
    return float((c + g + TYPICAL_GC) / (a + c + g + t + 1))


def gather(
    sequence: Sequence,
    code: GeneticCode,
    known: tuple[Gene, ...],
    tables: CodonTables,
    entries_of: Callable[[Strand, Orfs], Entries] = find_entries,
    skip_idle: bool = False,
) -> list[Described]:
    """Find the candidates of both strands, choose the backbone, and describe each against it.

    `skip_idle` leaves out a strand that has no room for a gene.
    """
    size = len(sequence)
    strands = {sign: Strand(sequence, sign, code) for sign in (1, -1)}
    contrast = tables.contrast + tables.contrast_per_gc * (gc_content(strands[1]) - TYPICAL_GC)
    repeats = SimpleRepeats(strands[1].bases)
    found, given, seeds = {}, [], []
    for sign, strand in strands.items():
        shipped = backbone.codon_scores(strand.bases, strand.codons, contrast, tables.junction)
        chance = backbone.chance_of_stop(strand.base_counts, code.is_stop)
        orfs, genes = find_orfs(strand), along(known, sign, size)
        entries = outside_repeats(entries_of(strand, orfs), strand, orfs, repeats)
        seeds += backbone.orf_seeds(orfs, entries, sign, shipped, chance)
        given += backbone.known_seeds(genes, sign)
        found[sign] = orfs, entries, genes, shipped, chance

    chosen, depth = backbone.choose_backbone(given, seeds, strands[1])
    own, result = backbone.own_contrast(chosen, strands, tables), []
    for sign, (orfs, entries, genes, shipped, chance) in found.items():
        is_idle = not genes and _is_idle(sign, orfs, entries, chosen, depth[-sign])
        if skip_idle and is_idle:
            continue
        frames, strand = known_frames(genes, size), strands[sign]
        if genes:
            entries = clear_of(frames, strand, orfs, entries)
        lattice = lay_out(strand, orfs, entries, frames)
        context = backbone.Context(
            strand=strand,
            backbone=chosen,
            chance_of_stop=chance,
            depth=depth[sign],
            other_depth=depth[-sign],
            shipped=shipped,
            junction=tables.junction,
            own=own,
        )
        by_entry = features.entry_features(lattice, context)
        by_state = features.state_features(lattice, context)
        result.append(Described(lattice, context, by_entry, by_state, is_idle))
    return result


def _is_idle(
    sign: int, orfs: Orfs, entries: Entries, seeds: list[backbone.Seed], other_depth: Ints
) -> bool:
    """Whether the backbone lies on the other strand alone, opposite nearly all of each gene."""
    signs = {seed.sign for seed in seeds}
    return signs == {-sign} and not _has_room(entries.position, orfs.end[entries.orf], other_depth)


@kernel("b1(i8[::1], i8[::1], i8[::1])")
def _has_room(starts: Ints, ends: Ints, other_depth: Ints) -> bool:
    for entry in range(len(starts)):
        if entry == 0 or ends[entry] != ends[entry - 1]:  # the longest of its ORF
            opposite = other_depth[
                len(other_depth) - ends[entry] : len(other_depth) - starts[entry]
            ]
            if (opposite == backbone.OUTSIDE).sum() >= ROOM:
                return True
    return False


def annotate(
    sequence: Sequence,
    code: GeneticCode,
    known: tuple[Gene, ...],
    model: Model,
    genes_only: bool = False,
    junctions: Collection[Junction] = (),
) -> Annotation:
    # Where all lies opposite the backbone, a long frame is its shadow: a candidate at most.
    mute_idle = bool(model.products) and not junctions
    strands = [
        StrandCalls(
            strand,
            known=along(known, strand.lattice.strand.sign, len(sequence)),
            model=replace(model, called=np.inf) if mute_idle and strand.is_idle else model,
        )
        for strand in gather(
            sequence, code, known, model.codons, skip_idle=mute_idle and genes_only
        )
    ]
    return decode(sequence, known, strands, products.scorer(model), genes_only, junctions)


def decode(
    sequence: Sequence,
    known: tuple[Gene, ...],
    strands: list[StrandCalls],
    score: Scorer,
    genes_only: bool = False,
    junctions: Collection[Junction] = (),
) -> Annotation:
    """From the chain's calls on each strand to whole proteins, on the forward strand."""
    size, forward = len(sequence), strands[0].strand
    genes, candidates, posteriors = list(known), [], {}
    for calls in strands:
        sign = calls.strand.sign
        calls, called, others = products.complete(calls, score, junctions, not genes_only)
        forward_genes = (gene if sign > 0 else gene.mirrored(size) for gene in called)
        genes += flag_unknown_bases(forward_genes, sequence)
        if not genes_only:
            candidates += [gene if sign > 0 else gene.mirrored(size) for gene in others]
            in_chain = {gene.parts for gene in calls.genes}
            added = [gene for gene in called if gene.parts not in in_chain]
            posteriors[sign] = _by_step(calls.lattice, calls.posterior, calls.known + added, called)
    code, details = forward.code, {"gc_content": round(gc_content(forward), 3)}
    if genes_only:
        return Annotation(sequence, code, in_order(genes), details=details)
    return annotation_of(sequence, code, in_order(genes), in_order(candidates), posteriors, details)


def _by_step(
    lattice: Lattice, posterior: Posterior, given: list[Gene], called: list[Gene]
) -> StrandPosterior:
    """The posterior with each given gene added at its probability, and the genes' own frames."""
    size = lattice.strand.size
    ends = [end % size for gene in given for part in gene.parts for end in part]
    begin = np.union1d(lattice.bounds[lattice.bounds < size], ends).astype(np.int64)
    values = posterior.states[lattice.bounds.searchsorted(begin, side="right") - 1]
    for gene in given:
        frames = known_frames([gene], size)[begin]
        within = np.flatnonzero(frames)
        moved = values[within] * (1.0 if gene.probability is None else gene.probability)
        values[within] -= moved
        np.add.at(values, (within[:, None], np.arange(8) | frames[within, None]), moved)
    states = known_frames(given + called, size)[begin]
    return StrandPosterior(Track(np.append(begin, size), values), states)
