"""What the true starts and stops of a genome look like.

A start has one of four things before it: a ribosome-binding site; a bacterial or an archaeal
promoter, as when the mRNA has no leader; or nothing that we know. Each motif is a first-order
chain with its own distribution of distances and of start codons, and EM learns them all.
"""

from dataclasses import dataclass, replace

import numpy as np

from genesuite.arrays import Bases, Floats, Ints
from genesuite.finder.motifs import MOTIFS, expected_counts, motif_odds
from genesuite.finder.windows import BEFORE, POSITIONS, context_scores

BINDING_REACH = 20  # bases before a start that may hold a ribosome-binding site
STOP_REACH = 18  # bases before a stop that are scored; further in, that would repeat coding scores
PRIOR_CONTEXT = 100  # examples' worth of belief that true sites look like their rivals
PRIOR_STARTS = 30  # starts that the shipped model counts as, beside an assembly's own


@dataclass(frozen=True, eq=False)
class StartModel:
    """Probabilities; the last axis of each sums to 1. The class after the motifs has none."""

    classes: Floats  # [motif + 1]
    codons: Floats  # [motif + 1, start codon]
    distances: Floats  # [motif, place]
    motifs: Floats  # [motif, column, base before, base]
    leader: Floats  # [base before, base]: around the motifs
    context: Floats  # [position, base before, base]: log ratio of true starts to their rivals
    stops: Floats  # the same around stop codons


def score_starts(model: StartModel, windows: Bases, kinds: Ints) -> dict[str, Floats]:
    """Log ratios of the start codon, the motifs, and the bases before and after it."""
    joint = model.classes[:, None] * model.codons
    codons = joint.sum(axis=0)
    odds = motif_odds(windows, model.motifs / model.leader, model.distances)
    given_codon = (joint / codons).take(kinds, axis=1)
    odds *= given_codon[:MOTIFS]
    return {
        "codon": np.log(len(codons) * codons)[kinds],
        "motif": np.log(odds.sum(axis=0) + given_codon[MOTIFS]),
        "before": context_scores(windows, model.context, 0, BEFORE),
        "after": context_scores(windows, model.context, BEFORE, POSITIONS),
    }


def score_stops(model: StartModel, windows: Bases) -> dict[str, Floats]:
    """Log ratios of the stop codon, and of the bases before and after it."""
    first, codon_end = BEFORE - STOP_REACH, BEFORE + 3
    entering = context_scores(windows, model.stops, BEFORE, BEFORE + 1)
    return {
        "stop_before": context_scores(windows, model.stops, first, BEFORE),
        "stop_after": entering + context_scores(windows, model.stops, codon_end, POSITIONS),
        "stop_codon": context_scores(windows, model.stops, BEFORE + 1, codon_end),
    }


def binding_site_odds(model: StartModel, windows: Bases) -> Floats:
    """For each start, the odds of a ribosome-binding site before it, against plain leader."""
    odds: Floats = motif_odds(windows, model.motifs / model.leader, model.distances)[0]
    return odds


def _normalised(counts: Floats) -> Floats:
    # Summing along a short last axis is several times slower than this product.
    size = counts.shape[-1]
    totals = counts.reshape(-1, size) @ np.ones((size, size))
    shares: Floats = counts / totals.reshape(counts.shape)
    return shares


def leader_of(context: Floats, prior: StartModel) -> Floats:
    """From the counts around starts: the chain of the bases too far off for a binding site."""
    return _normalised(context[: BEFORE - BINDING_REACH].sum(axis=0) + PRIOR_STARTS * prior.leader)


def train_motifs(
    model: StartModel, prior: StartModel, windows: Bases, kinds: Ints, weights: Floats, rounds: int
) -> StartModel:
    """EM from `model`, on starts that are true with these probabilities. The leader stays."""
    for _ in range(rounds):
        ratios, joint = model.motifs / model.leader, model.classes[:, None] * model.codons
        counts = expected_counts(windows, kinds, weights, ratios, model.distances, joint)
        model = replace(
            model,
            classes=_normalised(counts.codons.sum(axis=1) + PRIOR_STARTS * prior.classes),
            codons=_normalised(counts.codons + PRIOR_STARTS / 3 * prior.codons),
            distances=_normalised(counts.distances + PRIOR_STARTS * prior.distances),
            motifs=_normalised(counts.motifs + PRIOR_STARTS / 4 * prior.motifs),
        )
    return model


def _contrast(true: Floats, rivals: Floats) -> Floats:
    others = _normalised(rivals + 1)
    return np.log(_normalised(true + PRIOR_CONTEXT * others) / others)


def start_context(true: Floats, rivals: Floats) -> Floats:
    """From the counts around true starts and around other starts of the same genes."""
    context = _contrast(true, rivals)
    context[BEFORE : BEFORE + 3] = 0  # the start codon has its own score
    return context


def stop_context(true: Floats, rivals: Floats) -> Floats:
    """From the counts around the stops of genes and around any stops."""
    stops = _contrast(true, rivals)
    stops[: BEFORE - STOP_REACH] = 0
    return stops
