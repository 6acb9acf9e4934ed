"""Learning the ratings from the evidence alone.

No gene finder is rated by a consensus that it helped to make. The first guess asks how much of
each the other sources confirm. Then each is compared with a jury: the genes that the alignments,
the sequence and the finders unlike it would call without it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from genesuite.arrays import Bools, Floats
from genesuite.genes import evidence as ev
from genesuite.genes.sequence import N
from genesuite.hmm.lattice import Lattice
from genesuite.hmm.weights import weigh
from genesuite.methods.evigan import codons, features
from genesuite.methods.evigan.coverage import partial_sets
from genesuite.methods.evigan.element_features import of_elements
from genesuite.methods.evigan.pool import CHAIN, GRADES, SIGNALS, Pool
from genesuite.methods.evigan.ratings import LOG_LENGTHS, TINY, WINDOWS, Ratings, log_lengths
from genesuite.methods.evigan.regions import Evidence
from genesuite.signals.splicing import SiteProfile

ROUNDS = 2  # of juries; the ratings barely move after that
SOLVER_ROUNDS = 30  # enough for the shares and the confirmed counts to settle
SURENESS = 8  # a transcript counts as sure by its posterior to this power
PARTS = ev.START, ev.STOP, ev.INTRON  # by which sources are compared with each other
# The first guess:
DISPUTED = 0.75  # a signal is doubtful unless more than this share of the finders has it
FIRST_SHARPNESS = 8  # a finder's vote is its relative precision to this power
ALIGNMENT_VOTE = 0.5  # beside the best finder's 1
LEAST_VOTE = 1e-3  # of a transcript that no source has whole
EVEN_VOTE = np.exp(-2)  # the share of all votes at which a transcript is as likely as not
# What keeps a small sample from extremes:
PRIOR_SIGNALS = 5  # each grade leans on the source's overall rate, as if on this many signals
PRIOR_UNCONFIRMED = 10  # signals added to each finder's count
PRIOR_GENES = 4  # sure transcripts added for each finder, of which it has half
PRIOR_SITES = 20  # sites of the usual base composition, added to the counts
FEW_INTRONS = 100  # with this many, the site and length models get half their weight
LENGTH_BANDWIDTH = 0.15  # in log bases: how far each intron's length is spread
FAR_LENGTH = 12  # bandwidths; beyond this, a length adds nothing to the floor
LENGTH_FLOOR = 0.3  # introns added at every length
SURROUNDINGS = 80  # bases on each side of a site that tell the local composition
LEAST_DOUBT = 1e-6  # of any signal, so that sources are alike even where all is sure


class Sample:
    """The pools of the training batches, laid end to end, and what every round needs of them."""

    def __init__(self, pools: Sequence[Pool], evidence: Evidence) -> None:
        sources = evidence.sources
        self.pools, self.kinds = pools, [source.kind for source in sources]
        self.priors = np.array([source.weight for source in sources], dtype=float)
        self.partial = partial_sets(evidence)
        self.finders = (np.array(self.kinds) == ev.PREDICTION) & ~self.partial
        self.grades = {k: np.hstack([p.elements[k].grade for p in pools]) for k in SIGNALS}
        self.made = np.hstack([self.grades[kind] > 0 for kind in PARTS])  # [source, signal]
        sizes = [pool.size for pool in pools]
        self._firsts = np.cumsum([0, *sizes[:-1]])
        shifts = np.cumsum([0, *(pool.strand.size + 1 for pool in pools[:-1])]).repeat(sizes)
        left, right = np.hstack([pool.extents for pool in pools]) + shifts
        self.lattice = Lattice(left, right)
        lengths = np.concatenate([log_lengths(pool) for pool in pools])
        self.log_lengths, self.length_of_intron = np.unique(lengths, return_inverse=True)
        distances = (LOG_LENGTHS[:, None] - self.log_lengths) / LENGTH_BANDWIDTH
        self.near_lengths = np.exp(-0.5 * distances.clip(-FAR_LENGTH, FAR_LENGTH) ** 2)
        self._uses = {}
        for kind in SIGNALS:
            own = [pool.elements[kind] for pool in pools]
            before = np.cumsum([0, *(len(elements.left) for elements in own[:-1])])
            self._uses[kind] = (
                np.hstack([e.user + at for e, at in zip(own, self._firsts, strict=True)]),
                np.hstack([e.used + at for e, at in zip(own, before, strict=True)]),
            )

    @cached_property
    def reach(self) -> float:
        """The share of the best confirmed finder's transcripts that an alignment touches."""
        touched = []
        for pool in self.pools:
            introns, others = pool.elements[ev.INTRON], ~self.finders
            blocks = pool.exons.per_transcript(pool.coding[others].any(axis=0))
            touched.append(blocks + introns.per_transcript(introns.grade[others].any(axis=0)) > 0)
        made = self.grades[CHAIN][self.finders] > 0
        shares = (made & np.concatenate(touched)).sum(axis=1) / made.sum(axis=1).clip(1)
        return float(shares.max()) if len(shares) else 1.0

    def truth(self, kind: str, posterior: Floats) -> Floats:
        """The posterior of each element of a kind, from those of the transcripts."""
        user, used = self._uses[kind]
        return np.bincount(used, posterior[user], self.grades[kind].shape[1]).astype(float)

    def agreement(self, posterior: Floats, sources: slice | int = slice(None)) -> Floats:
        """[source, signal]: the expected F1 of its signals; 0 for a kind that it never has."""
        columns = []
        for kind in SIGNALS:
            made, truth = self.grades[kind][sources] > 0, self.truth(kind, posterior)
            count = made.sum(axis=-1)
            columns.append((2 * made @ truth + 1) / (count + truth.sum() + 2) * (count > 0))
        return np.stack(columns, axis=-1)

    def recall(self, posterior: Floats, heard: Floats) -> Floats:
        """For each source, its share of the sure transcripts that a jury proposes itself.

        A transcript that only the judged finder proposes would be sure for want of a rival.
        """
        made = self.grades[CHAIN] > 0
        sure = posterior**SURENESS * (heard[:, None] * made).max(axis=0)
        found: Floats = (made @ sure + PRIOR_GENES / 2) / (sure.sum() + PRIOR_GENES)
        return found

    def by_pool(self, posterior: Floats) -> list[Floats]:
        return np.split(posterior, self._firsts[1:])

    def posteriors(self, ratings: Ratings, weights: Mapping[str, float]) -> list[Floats]:
        """Of the transcripts, for each jury in the ratings."""
        scores = [
            weigh(features.of_transcripts(p, ratings, of_elements(p, ratings)), weights)
            for p in self.pools
        ]
        return [self.lattice.sum(own).posterior for own in np.hstack(scores)]


def learn(
    pools: Sequence[Pool], evidence: Evidence, weights: Mapping[str, float] | None
) -> tuple[Ratings, list[Floats]]:
    """The ratings, and each pool's posteriors behind them. Without weights, the first guess."""
    sample = Sample(pools, evidence)
    finders = sample.finders
    disputed = sample.made[finders].sum(axis=0) <= DISPUTED * finders.sum()
    alike = _likeness(sample, disputed + LEAST_DOUBT)
    confirmed = _relative_precision(sample, alike)
    posterior = _first_posterior(sample, confirmed, _shares(alike))
    ratings, alike = _rate(sample, posterior)
    # Alignments alone would only confirm themselves.
    for _ in range(ROUNDS if weights and finders.any() else 0):
        heard = np.vstack([np.ones(len(finders)), 1 - alike[finders]])
        posterior, *verdicts = sample.posteriors(replace(ratings, heard=heard), weights or {})
        ratings, alike = _rate(sample, posterior)
        judged = np.flatnonzero(finders).tolist()
        for finder, jury, verdict in zip(judged, heard[1:], verdicts, strict=True):
            # Two finders agree with each other equally well, so the extra genes must decide.
            ratings.agreement[finder] = sample.agreement(verdict, finder) * confirmed[finder]
            ratings.recall[finder] = sample.recall(verdict, jury)[finder] * confirmed[finder]
    return ratings, sample.by_pool(posterior)


def _relative_precision(sample: Sample, alike: Floats) -> Floats:
    """For each finder, the share of its signals that are right, beside the best one's 1.

    Independent sources share signals in proportion to the number that each has right. Those
    numbers are solved for, up to a common factor.
    """
    made, finders = sample.made.astype(float), sample.finders
    witness = (1 - alike) * _shares(alike) * (finders[:, None] | finders)
    seen = (witness * (made @ made.T)).sum(axis=1) + 1
    right = np.ones(len(made))
    for _ in range(SOLVER_ROUNDS):
        right = np.sqrt(right * seen / (witness @ right + LEAST_VOTE))
    precision = right / (made.sum(axis=1) + PRIOR_UNCONFIRMED)
    best = precision[finders].max() if finders.any() else 1.0
    relative: Floats = (precision / best).clip(max=1)
    return relative


def _first_posterior(sample: Sample, confirmed: Floats, shares: Floats) -> Floats:
    """From a vote on whole transcripts."""
    votes = np.where(sample.finders, confirmed**FIRST_SHARPNESS, ALIGNMENT_VOTE)
    votes *= shares * sample.priors * sample.made.any(axis=1)
    won = votes @ (sample.grades[CHAIN] > 0) / max(votes.sum(), TINY)
    return sample.lattice.sum(2 * np.log((won + LEAST_VOTE) / EVEN_VOTE)).posterior


def _rate(sample: Sample, posterior: Floats) -> tuple[Ratings, Floats]:
    """The ratings that a posterior of the transcripts implies, and how alike the sources are."""
    truth = {kind: sample.truth(kind, posterior) for kind in SIGNALS}
    pairs = list(zip(sample.pools, sample.by_pool(posterior), strict=True))
    doubt = 1 - np.concatenate([truth[kind] for kind in PARTS])
    alike, introns = _likeness(sample, doubt.clip(LEAST_DOUBT)), truth[ev.INTRON]
    trust = introns.sum() / (introns.sum() + FEW_INTRONS)
    ratings = Ratings(
        kinds=sample.kinds,
        priors=sample.priors,
        partial=sample.partial,
        reach=sample.reach,
        agreement=sample.agreement(posterior),
        recall=np.zeros(len(sample.kinds)),
        precision=np.stack([_precision(sample, k, truth[k]) for k in SIGNALS], axis=1),
        share=_shares(alike),
        sites={kind: _profile(pairs, kind, trust) for kind in WINDOWS},
        intron_lengths=trust * _length_log_odds(sample, introns),
        codons=codons.log_odds(np.sum([codons.count(*pair) for pair in pairs], axis=0)),
    )
    return ratings, alike


def _precision(sample: Sample, kind: str, truth: Floats) -> Floats:
    """[source, grade]: how often its signals of this kind hold; 0 for silence."""
    counts = np.array([np.bincount(own, minlength=GRADES) for own in sample.grades[kind]])
    hits = np.array([np.bincount(own, truth, GRADES) for own in sample.grades[kind]])
    overall = (hits[:, 1:].sum(axis=1) + 1) / (counts[:, 1:].sum(axis=1) + 2)
    precision: Floats = (hits + PRIOR_SIGNALS * overall[:, None]) / (counts + PRIOR_SIGNALS)
    precision[:, 0] = 0
    return precision


def _likeness(sample: Sample, doubt: Floats) -> Floats:
    """[source, source]: from 0 to 1, how far two finders, or two others, make the same errors."""
    together = (sample.made * doubt) @ sample.made.T
    own = np.sqrt(np.diag(together)) + TINY
    same_sort: Bools = sample.finders[:, None] == sample.finders
    # Rounded, so that a copy is exactly like its original.
    alike: Floats = (together / own / own[:, None]).round(12) ** 2 * same_sort
    np.fill_diagonal(alike, 1)
    return alike


def _shares(alike: Floats) -> Floats:
    """Shares such that each source, with those that are like it, counts once."""
    shares = np.ones(len(alike))
    for _ in range(SOLVER_ROUNDS):
        shares /= alike @ shares
    return shares


def _profile(pairs: Sequence[tuple[Pool, Floats]], kind: str, trust: float) -> SiteProfile:
    """The profile of one kind of site, each counted by its posterior.

    It is compared with the bases around the sites. Compared with the genome, it would favour the
    GC content of the parts where most genes lie, and split the genes elsewhere.
    """
    window, around = WINDOWS[kind], np.zeros((2 * SURROUNDINGS, N))
    for pool, posterior in pairs:
        sites, truth = pool.sites(kind), pool.elements[kind].posterior(posterior)
        sites, truth = sites[truth > codons.FAINT], truth[truth > codons.FAINT]
        around += SiteProfile.count(pool.strand.bases, sites, -SURROUNDINGS, len(around), truth)
    usual = (around.sum(axis=0) + 1) / (around.sum() + N)
    counts = around[np.array(window) + SURROUNDINGS] + PRIOR_SITES * usual
    found = counts / counts.sum(axis=1, keepdims=True)
    log_odds = np.log(found / usual)
    centred = log_odds - (found * log_odds).sum(axis=1, keepdims=True)
    return SiteProfile.of_known_bases(window.start, trust * centred)


def _length_log_odds(sample: Sample, truth: Floats) -> Floats:
    """At LOG_LENGTHS, the log density of the introns' log lengths, less its mean."""
    logs, truth = sample.log_lengths, np.bincount(sample.length_of_intron, truth).astype(float)
    log_density: Floats = np.log(sample.near_lengths @ truth + LENGTH_FLOOR)
    mean = np.interp(logs, LOG_LENGTHS, log_density) @ truth / (truth.sum() + TINY)
    return log_density - float(mean)
