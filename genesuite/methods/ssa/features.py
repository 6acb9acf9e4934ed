"""What speaks for or against each entry and each state. The model weighs these numbers."""

from dataclasses import dataclass

import numpy as np

from genesuite.arrays import Bools, Floats, Ints
from genesuite.genes.sequence import C, G, N, word_codes
from genesuite.genes.strand import FrameSums, Strand
from genesuite.methods.ssa import signals
from genesuite.methods.ssa.backbone import Seed, chance_of_stop
from genesuite.methods.ssa.candidates import ATG, Kind
from genesuite.methods.ssa.frames import CODES_IN
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.model import ENTRY_FEATURES, STATE_FEATURES

Columns = dict[str, Floats | Bools]

KOZAK_3 = np.array([1.0, 0.0, 0.5, -0.5, 0.0])  # by the base three before the AUG
MOTIF, MOTIF_REACH = 6, 40


@dataclass(frozen=True, eq=False)
class Context:
    """What the backbone says about one strand. Arrays have a value for each position."""

    backbone: list[Seed]
    depth: Ints  # into the backbone gene on this strand, or -1
    opposite_depth: Ints
    shipped: Floats  # scores of the codon that begins there: from all viruses,
    junction: Floats  # the part of that which depends on the base before,
    own: Floats  # and from this genome

    @property
    def hosted(self) -> Bools:
        """Where a codon would be out of frame within a backbone gene."""
        return (self.depth > 0) & (self.depth % 3 > 0)


def entry_features(lattice: Lattice, context: Context) -> Floats:
    """[entry, feature]"""
    if not len(lattice.entries):
        return np.zeros((0, len(ENTRY_FEATURES)))
    is_aug = lattice.entries.kind == Kind.AUG
    columns = _kinds(lattice, context) | _whole_gene(lattice, context) | _recoding(lattice)
    columns |= {name: is_aug * x for name, x in _start_site(lattice, context).items()}
    return np.column_stack([columns[name] for name in ENTRY_FEATURES])


def state_features(lattice: Lattice, context: Context) -> Floats:
    """[step, state, feature]. Codon scores count only where a single frame codes."""
    begin, end = lattice.bounds[:-1, None], lattice.bounds[1:, None]
    frame, n_coding = np.arange(3), CODES_IN.sum(axis=1)

    def alone(scores: Floats) -> Floats:
        sums = FrameSums(scores[lattice.strand.turn])
        by_frame = sums(begin + (frame - begin) % 3, end + (frame - end) % 3)
        by_state: Floats = by_frame @ (CODES_IN.T * (n_coding == 1))
        return by_state

    columns = {
        "covered": (end - begin) / 100 * (n_coding >= 1),
        "overlap": (end - begin) / 100 * (n_coding >= 2),
        "own_codons": alone(context.own),
        "junctions": alone(context.junction),
    }
    features = np.stack([columns[name] for name in STATE_FEATURES], axis=2)
    with_known = np.arange(8) | lattice.known[:, None]
    return np.take_along_axis(features, with_known[:, :, None], axis=1)


def _kinds(lattice: Lattice, context: Context) -> Columns:
    orfs, entries = lattice.orfs, lattice.entries
    columns: Columns = {kind.name.lower(): entries.kind == kind for kind in Kind}
    first_aug = orfs.end.copy()
    np.minimum.at(first_aug, entries.orf[columns["aug"] > 0], entries.position[columns["aug"] > 0])
    lead = (first_aug[entries.orf] - entries.position).clip(0)
    # An open frame up to the 5' end is often just a short leader, unless the sequence is
    # plainly a piece: it has a gap there, or ends within a gene.
    strand = lattice.strand
    ends_cut = any(
        s.sign == strand.sign and not strand.is_stop[s.end - 3] for s in context.backbone
    )
    in_piece = orfs.open_end[entries.orf] | (entries.position >= 3) | ends_cut
    return columns | {
        "edge_of_piece": (entries.kind == Kind.EDGE) & in_piece,
        "without_aug": (entries.kind > Kind.EDGE) * np.log1p(lead / 30),
    }


def _whole_gene(lattice: Lattice, context: Context) -> Columns:
    strand, entries = lattice.strand, lattice.entries
    start, end = entries.position, lattice.orfs.end[entries.orf]
    codons = (end - start) / 3

    def total(values: Floats | Bools) -> Floats:
        return FrameSums(values)(start, end)

    # Stops and codon scores are judged against what is usual in the same setting: free (0),
    # one or two bases out of a gene's frame (1, 2), or opposite one of its codon positions.
    hosted, antisense = context.hosted, context.opposite_depth >= 0
    setting = np.where(hosted, context.depth % 3, 0)
    setting += (antisense & (context.depth < 0)) * (3 + context.opposite_depth % 3)
    once, stops = setting[strand.turn], strand.is_stop[strand.turn]
    seen, n_stops = np.bincount(once, minlength=6), np.bincount(once[stops], minlength=6)
    chance = chance_of_stop(strand)
    stop_rate = (n_stops + 100 * chance) / (seen + 100)
    usual_score = np.bincount(once, context.shipped[strand.turn], 6) / (seen - n_stops + 20)
    stop_rate[0], usual_score[0] = chance, 0

    nested, opposed = total(hosted) / codons, total(antisense) / codons
    ours = sum(seed.score for seed in context.backbone if seed.sign == strand.sign)
    theirs = sum(seed.score for seed in context.backbone) - ours
    # An ambisense segment has a gene, however short, at the 5' end of either strand.
    leading = (entries.kind == Kind.AUG) & (_augs_before(strand, start) < 2) & (opposed < 0.2)
    leading &= not strand.circular
    return {
        "length": np.log(total(stop_rate[setting]) / 4),
        "short": np.log(codons / 100).clip(max=0),
        "coding": total(context.shipped - usual_score[setting]) / np.sqrt(codons),
        "membrane": signals.peak_hydropathy(strand, start, end).clip(1, 3) - 1.5,
        "minor_strand": ~leading * (theirs + 1) / (ours + theirs + 2),
        "antisense": opposed * codons / 100,
        "nested": nested,
        "fully_nested": nested > 0.99,
        "nested_by_genome_size": nested * np.log(np.clip(strand.size, 1000, 32000) / 8000),
    }


def _start_site(lattice: Lattice, context: Context) -> Columns:
    strand, entries = lattice.strand, lattice.entries
    start, end = entries.position, lattice.orfs.end[entries.orf]
    around = strand.window(start, -3, 7)
    earlier = FrameSums(strand.codons == ATG)(lattice.orfs.begin[entries.orf], start)
    host_start = start - context.depth[start]
    seeds = [seed for seed in context.backbone if seed.sign == strand.sign]
    ends = np.array([s.end % strand.size + n * strand.size for s in seeds for n in range(3)])
    ends = np.concatenate([[-np.inf], np.sort(ends[ends <= len(strand.bases)]), [np.inf]])
    following = ends.searchsorted(start)
    here, back, at_host = _augs_before(strand, np.array([start, start - 200, host_start + 1]))
    first_codons = np.minimum(start + 2 * signals.HELIX, end)
    return {
        "kozak_3": KOZAK_3[around[:, 0]],
        "kozak_4": around[:, 6] == G,
        "not_first": earlier > 0,
        "earlier_augs": np.log1p(earlier),
        "augs_before": np.log1p(here - back),
        "leaky_scanning": context.hosted[start] / (1 + (here - at_host).clip(0)),
        "after_gene": np.exp(
            -np.minimum(start - ends[following - 1], ends[following] - start) / 30
        ),
        "upstream_motif": _upstream_motif(strand, seeds, start),
        "signal_peptide": (signals.peak_hydropathy(strand, start, first_codons).clip(1, 3) - 1),
    }


def _augs_before(strand: Strand, positions: Ints) -> Ints:
    return np.flatnonzero(strand.codons == ATG).searchsorted(positions)


def _upstream_motif(strand: Strand, seeds: list[Seed], start: Ints) -> Floats:
    """Whether a start follows a word that precedes surprisingly many backbone genes.

    This finds the signals that begin each mRNA, such as a coronavirus's ACGAAC.
    """
    if len(seeds) < 3:
        return np.zeros(len(start))
    words = word_codes(strand.bases, MOTIF)

    def words_before(positions: Ints) -> Ints:
        index = (positions % strand.size + strand.turn.start)[:, None] - np.arange(
            MOTIF, MOTIF_REACH + 1
        )
        found: Ints = np.where(index >= 0, words[index.clip(0)], 5**MOTIF - 1)
        return found

    before_seeds = words_before(np.array([seed.start for seed in seeds]))
    word, genes = np.unique(np.concatenate(list(map(np.unique, before_seeds))), return_counts=True)
    elsewhere = np.bincount(words[strand.turn], minlength=5**MOTIF)[word] - genes
    expected = (elsewhere.clip(0) + 1) / strand.size * MOTIF_REACH * len(seeds)
    others = genes - 1  # the first sighting only names the word
    plain = (word[:, None] // 5 ** np.arange(MOTIF) % 5 != N).all(axis=1)
    rich = (others >= 2) & (others > expected) & plain
    others, expected = others[rich], expected[rich]
    surprise = np.zeros(5**MOTIF)  # the log ratio of two Poisson probabilities
    surprise[word[rich]] = others * np.log(others / expected) - others + expected
    strongest: Floats = surprise[words_before(start)].max(axis=1).clip(max=12) / 6
    return strongest


def _recoding(lattice: Lattice) -> Columns:
    strand, position, kind = lattice.strand, lattice.entries.position, lattice.entries.kind
    base, slip = strand.bases[position], kind == Kind.SLIP
    stem = np.zeros(len(position))
    stem[slip] = (signals.stem_strength(strand, position[slip]) - 12) / 5
    return {
        "slip_ends_in_g": slip & (base == G),
        "slip_stem": stem,
        "readthrough_context": (kind == Kind.READTHROUGH) & ((base == G) | (base == C)),
    }
