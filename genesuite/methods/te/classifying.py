"""Classifying sequences with everything that is at hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from genesuite.arrays import Bases
from genesuite.genes.sequence import Sequence
from genesuite.methods.mapping import Mapper
from genesuite.methods.te import context, species
from genesuite.methods.te.calls import Calls
from genesuite.methods.te.copy_number import with_copy_number, word_shares
from genesuite.methods.te.default import Model
from genesuite.methods.te.examples import in_batches
from genesuite.methods.te.paper import PaperModel
from genesuite.methods.te.universal import Universal, shipped_universal

TRUSTED = 0.5  # the trust from which a model takes the place of the input's own composition


def in_parts(
    classify: Callable[[list[Bases]], Calls], sequences: list[Bases], mapper: Mapper = map
) -> Calls:
    """The calls of one classifier, which judges each sequence on its own."""
    if not sequences:
        return classify([np.zeros(0, dtype=np.uint8)]).take(np.arange(0))
    parts = in_batches(np.arange(len(sequences)), sequences)
    return Calls.together(list(mapper(lambda own: classify([sequences[n] for n in own]), parts)))


@dataclass(frozen=True, eq=False)
class Judgement:
    calls: Calls
    trust: float | None = None  # the probability that the model is of the input's species


def in_context(
    calls: Calls,
    sequences: list[Bases],
    of_species: Calls | None = None,
    genome: list[Sequence] | None = None,
    table: int = 1,
    mapper: Mapper = map,
) -> Judgement:
    """Add to the shipped classifier's calls what the genome, the input and a model say."""
    if not sequences:
        return Judgement(calls)
    trust = None if of_species is None else species.trust(calls, of_species)
    if genome:
        calls = with_copy_number(calls, *word_shares(sequences, genome, mapper))
    calls = context.with_relatives(calls, sequences, mapper)
    if trust is None or trust < TRUSTED:
        calls = context.with_own_composition(calls, sequences, table, mapper)
    if of_species is not None and trust is not None:
        calls = species.with_species(calls, of_species, trust)
    return Judgement(calls, trust)


def judge(
    sequences: list[Bases],
    of_species: Calls | None = None,
    genome: list[Sequence] | None = None,
    table: int = 1,
    mapper: Mapper = map,
    universal: Universal | None = None,
) -> Judgement:
    """`of_species` are the calls of a species' model alone, and `table` is the genetic code."""
    universal = universal or shipped_universal()
    universal.profiles.prepare()
    calls = in_parts(partial(universal.classify, table=table), sequences, mapper)
    return in_context(calls, sequences, of_species, genome, table, mapper)


def classify(
    model: Model | PaperModel | None,
    sequences: list[Bases],
    mapper: Mapper = map,
    *,
    genome: list[Sequence] | None = None,
) -> Calls:
    """The sequences should be of one species, since they inform each other. `model` may be None.

    A model of the paper's method is used alone. So is any model by its own `classify`.
    """
    if model is None:
        return judge(sequences, genome=genome, mapper=mapper).calls
    of_species = in_parts(model.classify, sequences, mapper)
    if isinstance(model, PaperModel):
        return of_species
    return judge(sequences, of_species, genome, model.genetic_code, mapper).calls
