"""The posteriors of a strand's candidates, and the choice among them."""

from collections.abc import Mapping

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.genes import evidence as ev
from genesuite.hmm.lattice import Lattice
from genesuite.hmm.weights import weigh
from genesuite.intervals import Cover, is_among, spread
from genesuite.methods.evigan import features, standing
from genesuite.methods.evigan.chains import distinct_pairs
from genesuite.methods.evigan.element_features import Features, of_elements
from genesuite.methods.evigan.pool import Elements, Pool
from genesuite.methods.evigan.ratings import Ratings
from genesuite.methods.evigan.results import Stretches, coding_track

CALLED = 0.5  # the least mean posterior that the bases of a called transcript code
NEGLIGIBLE = 1e-4  # the posterior below which a mixed transcript is no rival
ROUNDING_ERROR = 1e-9  # a smaller posterior depends on the rest of the batch, and counts as zero
STANDING_GAIN = 100.0  # more than all the genes that could replace one can gain
STANDING_POSTERIOR = 0.5  # the least of a model that nothing contradicts
LEAD_UNIT = 4  # log odds
SURE_POSTERIOR = 0.99  # beyond these two, the posterior says no more
FAINT_POSTERIOR = 1e-3
_AS_SCORED = (  # features of the score that tell of the probability too
    *("chain_equal_vote", "chain_outside", "chain_trust", "start_vote", "start_outside"),
    *("start_inner", "all_introns_seen", "one_exon", "codon_usage"),
    *("no_finder", "no_alignment", "on_finders_alone"),
)


def _posterior(lattice: Lattice, scores: Floats) -> Floats:
    posterior = lattice.sum(scores).posterior
    return np.where(posterior > ROUNDING_ERROR, posterior, 0)


class Scored:
    """A pool under a model. Without `screens`, the fitted score alone decides."""

    def __init__(
        self, pool: Pool, ratings: Ratings, weights: Mapping[str, float], screens: bool = True
    ) -> None:
        self.pool, self.ratings, self.screens = pool, ratings, screens
        self.elements = of_elements(pool, ratings)
        self.features = features.of_transcripts(pool, ratings, self.elements)
        self.standing = standing.stands(pool, ratings, self.features) & screens
        self.repeats = standing.are_repeats(pool, ratings) & screens
        self.lead = standing.lead(pool, ratings, self.features) * screens
        self.scores = weigh(self.features, weights)
        self.left, self.right = pool.extents if screens else (pool.chains.left, pool.chains.right)
        self.lattice = Lattice(self.left, self.right)
        self.posterior = _posterior(self.lattice, self.scores)

    def coding(self, posterior: Floats) -> Stretches:
        exons = self.pool.exons
        return exons.left, exons.right, exons.posterior(posterior)

    def exists(self, posterior: Floats) -> Floats:
        """For each transcript, the mean posterior that its bases code."""
        exons = self.pool.exons
        track = coding_track([self.coding(posterior)], self.pool.strand.size)
        return self.pool.per_base(track.area_before(exons.right) - track.area_before(exons.left))

    def choose(self) -> list[int]:
        """The genes with the most expected exact matches; then the same within their introns.

        The posteriors of nested candidates become conditional on their host.
        """
        chosen: list[int] = []
        free, introns = np.arange(self.pool.size), self.pool.elements[ev.INTRON]
        while len(free):
            lattice = self.lattice[free]
            self.posterior[free] = _posterior(lattice, self.scores[free])
            posterior = np.zeros(self.pool.size)
            posterior[free] = _posterior(lattice, (self.scores + self.lead)[free])
            gains = posterior * (self.exists(posterior) > CALLED) + STANDING_GAIN * self.standing
            new = free[lattice.best((gains * ~self.repeats)[free])]
            chosen += new.tolist()
            used = introns.of_users(new)
            within = Cover(introns.left[used], introns.right[used])
            left, right = self.left[free] - 1, self.right[free] + 1
            free = free[within(left, right) == right - left]
        return sorted(chosen)

    def rivals(self, chosen: list[int]) -> tuple[Ints, Ints]:
        """Pairs of a candidate and a chosen gene that share an exon's end."""
        exons, size = self.pool.transcripts.exons, self.pool.size
        cuts, users = np.concatenate([exons.left, exons.right]), np.tile(exons.owner, 2)
        is_chosen = np.isin(np.arange(size), chosen)
        order = np.flatnonzero(is_chosen[users])
        order = order[cuts[order].argsort()]
        plausible = (self.posterior > NEGLIGIBLE) | self.pool.chains.grade.any(axis=0)
        theirs = np.flatnonzero((plausible & ~self.repeats & ~is_chosen)[users])
        ends = (cuts[order].searchsorted(cuts[theirs], side) for side in ("left", "right"))
        which, at = spread(*ends)
        others, firsts = users[theirs[which]], users[order[at]]
        distinct, _ = distinct_pairs(others, firsts)
        return others[distinct], firsts[distinct]

    def as_first(self) -> Features:
        """The posterior assumes that some candidate is right. These tell when none may be."""
        intron, ratings, ones = self.elements[ev.INTRON], self.ratings, self.features["gene"]
        belief = np.maximum(intron["intron_outside"], intron["intron_vote"])
        posterior = np.maximum(self.posterior, STANDING_POSTERIOR * self.standing)
        posterior = posterior.clip(FAINT_POSTERIOR, SURE_POSTERIOR)
        log_odds = np.log(posterior / (1 - posterior))
        usual = {
            "constant": ones,
            "log_odds": log_odds,
            # Rivals of a gene whose introns are all seen are often its other isoforms.
            "log_odds_if_seen": log_odds * self.features["all_introns_seen"],
            "few_sources": ones / max(ratings.share.sum(), 1),
            "few_finders": ones / (1 + ratings.share @ ratings.finders),
            "weakest_intron": self.pool.elements[ev.INTRON].weakest(belief, 1),
            "lead": np.tanh(self.lead / LEAD_UNIT),
            "standing": self.standing.astype(float),
            **{name: self.features[name] for name in _AS_SCORED},
        }
        # The models of a lone finder have no rivals, so their posteriors mean something else.
        alone = {"alone": ones, "alone_log_odds": log_odds}
        is_alone = (self.standing | ratings.finders.all()) & (
            self.screens and ratings.has_lone_finder
        )
        return {name: own * ~is_alone for name, own in usual.items()} | {
            name: own * is_alone for name, own in alone.items()
        }

    def as_further(self, others: Ints, firsts: Ints) -> Features:
        """What speaks for each further transcript being real as well as its gene's first."""
        introns, grade = self.pool.elements[ev.INTRON], self.pool.chains.grade
        bounds = introns.user.searchsorted(np.arange(self.pool.size + 1))
        pair, use = spread(bounds[others], bounds[others + 1])
        used, count = introns.used[use], len(introns.left)
        is_own = ~is_among(firsts[pair] * count + used, introns.user * count + introns.used)
        own_introns = Elements(introns.left, introns.right, pair[is_own], used[is_own], len(others))
        outside = self.elements[ev.INTRON]["intron_outside"]
        both = (grade[:, others] > 0) & (grade[:, firsts] > 0)
        return {name: values[others] for name, values in self.as_first().items()} | {
            "own_introns_outside": own_introns.weakest(outside, 0),
            "one_finder_has_both": both[self.ratings.finders].any(axis=0).astype(float),
        }
