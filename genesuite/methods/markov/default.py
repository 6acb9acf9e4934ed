"""The default method: train on the genome as on a bacterium, then weigh its ORFs as a virus's.

Training needs only the plain genes, which look alike everywhere. What differs by host is how
far to trust a short ORF, an overlap or a later start, and the last parse has weights for that.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache

from genesuite.arrays import Floats
from genesuite.finder.assembly import Assembly
from genesuite.finder.entries import Limits
from genesuite.finder.features import neighbour_weights
from genesuite.finder.parameters import shipped_parameters
from genesuite.finder.training import Parsed, Trainer
from genesuite.genes.genetic_code import GeneticCode, genetic_code
from genesuite.genes.sequence import Sequence
from genesuite.hmm.weights import weigh
from genesuite.methods.markov import codes
from genesuite.methods.markov.features import viral_features
from genesuite.methods.markov.host import EUKARYOTE, HOSTS, PROKARYOTE, prokaryote_probability
from genesuite.parameters import packaged
from genesuite.signals.recoding import TABLES, gain_needed

Weights = Mapping[str, Mapping[str, float]]  # by host and feature

SHORTEST = 60  # bases
UNLIKE_PHAGE = 4  # times the usual gain that a recoding then needs
# Viral genes fit the chains less well than a bacterium's, so poorer starts are tried.
LIMITS = Limits(min_bases=SHORTEST, min_score=-3, max_drop=15)
# An ORF is a gene from this probability, near where F1 is highest. Phages have many short genes.
CALLED = {EUKARYOTE: 0.45, PROKARYOTE: 0.2}


def _seeded(sequence: Sequence, table: int) -> tuple[Trainer, Parsed]:
    trainer = Trainer(Assembly([sequence], genetic_code(table)), shipped_parameters())
    return trainer, trainer.seed()


def phage_probability(sequence: Sequence, table: int | None = None) -> float:
    """That the host is a prokaryote. This takes only the first, rough parse."""
    return prokaryote_probability(*_seeded(sequence, table or 11))


def _described(trainer: Trainer, seed: Parsed, host: str, shortest: int) -> Parsed:
    """Train, and list all that may be a gene, with the viral features not yet weighed."""
    if host == EUKARYOTE:
        trainer.assembly.allow_starts(("ATG",))
    trainer.use(trainer.train(seed))
    # In GC-rich viruses of eukaryotes, most long ORFs without codon bias are no genes.
    limits = LIMITS._replace(min_bases=min(shortest, SHORTEST), atypical=host == PROKARYOTE)
    parsed = trainer.parse(*trainer.candidates(limits))
    return replace(parsed, features=parsed.features | viral_features(trainer, parsed))


@dataclass(frozen=True, eq=False)
class Study:
    """What one genome has taught."""

    trainer: Trainer
    parsed: Parsed
    host: str
    code: GeneticCode
    details: dict[str, object]


def study(sequence: Sequence, host: str | None, table: int | None, shortest: int) -> Study:
    if host not in (None, *HOSTS):
        raise ValueError(f"the host must be {' or '.join(HOSTS)}, not {host!r}")
    trainer, seed = _seeded(sequence, table or 11)
    details: dict[str, object] = {}
    suspect = codes.suspect_stop(trainer) if table is None and host != EUKARYOTE else None
    if suspect:
        other, other_seed = _seeded(sequence, TABLES[suspect.codon])
        gain = other_seed.coding_score - seed.coding_score
        # Phages are what is known to recode, so what looks like no phage has more to prove.
        like_phage = host is not None or prokaryote_probability(other, other_seed) > 0.5
        needed = gain_needed(len(sequence)) * (1 if like_phage else UNLIKE_PHAGE)
        if gain > needed:
            trainer, seed, host, table = other, other_seed, PROKARYOTE, other.assembly.code.table
            details["recoded_stop"] = suspect.codon
        elif like_phage and gain + suspect.evidence > needed:
            host, details["suspect_stop"] = PROKARYOTE, suspect.codon
    if host is None:
        probability = prokaryote_probability(trainer, seed)
        host = PROKARYOTE if probability > 0.5 else EUKARYOTE
        details["host_probability"] = round(max(probability, 1 - probability), 3)
    code = genetic_code(table or (1 if host == EUKARYOTE else 11))  # these two translate alike
    parsed = _described(trainer, seed, host, shortest)
    return Study(trainer, parsed, host, code, {"host": host, **details})


def posteriors(parsed: Parsed, weights: Mapping[str, float]) -> Floats:
    """The probability of each candidate."""
    scores = parsed.offsets + weigh(parsed.features, weights)
    return parsed.candidates.lattice.sum(scores, neighbour_weights(weights)).posterior


@cache
def shipped_weights() -> Weights:
    """training/markov.py makes these."""
    weights: Weights = packaged(__package__, "weights.json")
    return weights
