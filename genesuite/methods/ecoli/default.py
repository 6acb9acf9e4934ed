"""The default method for one organism: choose its code, train on it, and parse it."""

from functools import partial
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats
from genesuite.finder import coding
from genesuite.finder.assembly import Assembly
from genesuite.finder.entries import Limits
from genesuite.finder.features import USUAL_DENSITY
from genesuite.finder.links import SUBSTITUTION, Links
from genesuite.finder.parameters import Shipped
from genesuite.finder.training import Parsed, Trained, Trainer
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.methods.ecoli import indels, rates
from genesuite.methods.ecoli.finished import NEAR_ZERO, are_errors
from genesuite.methods.ecoli.link_features import link_features, own_coding
from genesuite.methods.ecoli.rates import Estimate, Indels

# Links are first sought only where both sides score this much, which wrong joins seldom do.
PLAIN_LINK = 8.0
PLAIN_SHARE, FOUND_SHARE = 0.45, 0.8  # of the indels in genes, about those that each search sees
SUSPECT_RATE, SUSPECT_BIAS = 5e-5, 2  # at which the first search weighs links
NONSENSE = 60  # in that search, false stops get the chance of all sites that a frameshift may have
CAUTION = 0.25  # on the odds of an indel that spoils two genes if it is wrong,
LIKE_A_GENE = 12.0  # as when both of its sides have this coding score
OFTEN_FUSED = 3e-4  # indels per base; below it, fusions are rare without that caution
SHORTEST = 60
LIMITS = Limits(min_bases=SHORTEST, min_score=2.5, max_drop=8, atypical=True, slack_if_cut=2)
LIMITS_OF_FORMAT_1 = Limits(min_bases=SHORTEST, min_score=0.5, max_drop=11)


class Result(NamedTuple):
    trainer: Trainer
    genes: Parsed  # the parse to report
    linked: Parsed  # the same if indels are repaired; or else one that allows them
    indels: Indels


def trainer_for(sequences: list[Sequence], table: int, shipped: Shipped, apart: bool) -> Trainer:
    return Trainer(Assembly(sequences, genetic_code(table), apart), shipped)


def train_and_apply(
    trainer: Trainer, seed: Parsed, shortest: int, rate: float | None
) -> tuple[Trained, Result]:
    """An assembly with indels is trained on again, from its repaired genes."""
    trained = trainer.train(seed)
    result = apply(trainer, trained, shortest, rate, context_rounds=0)
    if not result.indels.repaired:
        return trained, result
    trained = trainer.learn(result.genes, USUAL_DENSITY)
    return trained, apply(trainer, trained, shortest, rate)


def apply(
    trainer: Trainer, trained: Trained, shortest: int, rate: float | None, context_rounds: int = 2
) -> Result:
    """Estimate the indel rate, and parse. `rate` overrules the estimate."""
    assembly, cores = trainer.assembly, trainer.use(trained)
    runs = rates.runs_in_genes(assembly, cores)
    bases = float(runs @ rates.RUNS)
    linked = partial(_linked, trainer, trained, shortest)

    def re_estimated(parsed: Parsed, chances: Floats, seen: float) -> Floats:
        events = rates.count_events(
            assembly, parsed.candidates.links, parsed.link_posterior, chances
        )
        scale = rate * bases / max(events.sum(), 1e-9) if rate else 1 / seen
        return rates.estimate_rates(events * scale, runs)

    def settled(parsed: Parsed, chances: Floats, seen: float, rounds: int) -> tuple[Parsed, Floats]:
        """EM on the rates."""
        for _ in range(rounds):
            chances = re_estimated(parsed, chances, seen)
            described = parsed.candidates, parsed.features, parsed.link_features
            parsed = trainer.parse_with_links(*described, chances)
        return parsed, chances

    def estimated(links: Links, posterior: Floats, seen: float) -> Estimate:
        counted = assembly.is_home(links.site) & (links.kind != SUBSTITUTION)
        return Estimate(float(posterior @ counted), seen * bases)

    assumed = rates.rates_of(rate or SUSPECT_RATE, SUSPECT_BIAS, runs)
    suspects = linked(cores, assumed, weakest=PLAIN_LINK)
    links, chances = suspects.candidates.links, re_estimated(suspects, assumed, PLAIN_SHARE)
    plain = links.at_other_rates(suspects.link_posterior, before=assumed, after=chances)
    estimate = estimated(links, plain, PLAIN_SHARE)
    if rate or (rate is None and are_errors(suspects, plain, estimate, runs)):
        chances = settled(suspects, assumed, PLAIN_SHARE, 3)[1]
        every_core = coding.find_cores(assembly, trainer.own, 0)
        full, chances = settled(linked(every_core, chances), chances, FOUND_SHARE, 3)
        estimate = estimated(full.candidates.links, full.link_posterior, FOUND_SHARE)
        found = Indels(estimate, repaired=True, rates=chances)
        if rate or estimate.bounds[0] > NEAR_ZERO:
            for _ in range(0 if trainer.shipped.is_of_format_1 else context_rounds):
                links, posterior = full.candidates.links, full.link_posterior
                contexts = rates.estimate_contexts(assembly, cores, links, posterior)
                full = linked(every_core, chances, contexts)
                found = found._replace(contexts=contexts)
            return Result(trainer, full, full, found)
    unlinked = trainer.parse(suspects.candidates, suspects.features)
    return Result(trainer, unlinked, suspects, Indels(estimate, repaired=False, rates=assumed))


def repeat(trainer: Trainer, trained: Trained, shortest: int, known: Indels) -> Result:
    """The same, with what other contigs of the organism have shown of its indels."""
    cores = trainer.use(trained)
    if known.repaired:
        cores = coding.find_cores(trainer.assembly, trainer.own, 0)
        full = _linked(trainer, trained, shortest, cores, known.rates, known.contexts)
        return Result(trainer, full, full, known)
    suspects = _linked(trainer, trained, shortest, cores, known.rates, weakest=PLAIN_LINK)
    return Result(trainer, trainer.parse(suspects.candidates, suspects.features), suspects, known)


def _linked(
    trainer: Trainer,
    trained: Trained,
    shortest: int,
    cores: coding.Cores,
    chances: Floats,
    contexts: Floats | None = None,
    weakest: float = 0.0,
) -> Parsed:
    limits = LIMITS_OF_FORMAT_1 if trainer.shipped.is_of_format_1 else LIMITS
    # With a higher limit, short genes would stay in the parse by joining their neighbours.
    limits = limits._replace(min_bases=min(shortest, SHORTEST))
    assembly, own = trainer.assembly, trainer.own
    factors = rates.PLAIN_CONTEXTS if contexts is None else contexts
    links = indels.find_links(assembly, own, trained.table, cores, chances, weakest, factors)
    if not trainer.shipped.is_of_format_1:
        chance = rates.per_base(chances) * (NONSENSE if weakest else 1)
        links += indels.find_false_stops(assembly, own, cores, chance, weakest)
        # With contexts, the rates are settled, and this parse may be reported.
        if contexts is not None:
            links.by_run[:] *= caution(links, chances)[:, None]
    found, features = trainer.candidates(limits, links)
    features |= own_coding(found)
    return trainer.parse_with_links(found, features, link_features(trainer, found), chances)


def caution(links: Links, chances: Floats) -> Floats:
    """For each link, the factor on its odds in the parse that is reported. It is not fitted."""
    may_fuse = (np.minimum(links.head, links.tail) > LIKE_A_GENE) & (links.kind != SUBSTITUTION)
    return np.where(may_fuse & (rates.per_base(chances) > OFTEN_FUSED), CAUTION, 1.0)
