"""The default method: train on the assembly itself, estimate its indel rate, and parse it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.methods.ecoli import coding, indels, starts
from genesuite.methods.ecoli.assembly import BROKEN, CODONS, Assembly
from genesuite.methods.ecoli.features import NEIGHBOURS, Columns, coding_features, end_features
from genesuite.methods.ecoli.model import Model, Shipped
from genesuite.methods.ecoli.parse import parse
from genesuite.methods.ecoli.pieces import Limits, Pieces, best_cover, find_pieces

SEEDING, TRAINING = Limits(150, 4.0, 7.0), Limits(150, 5.0, 10.0)
# Links are first sought only where both sides score this much, which wrong joins seldom do.
PLAIN_LINK = 8.0
PLAIN_SHARE, FOUND_SHARE = 0.45, 0.8  # of the indels in genes, about those that each search sees
NEAR_ZERO = 6e-5  # pseudogenes alone give rates up to this, as in Helicobacter
FEWEST = 10  # plain links: a few broken genes on a plasmid are no evidence of a poor assembly
SUSPECT_RATE = 5e-5  # at which the first search weighs links
SHORTEST = 60


class Estimate(NamedTuple):
    """Indels per coding base."""

    events: float
    bases: float

    @property
    def rate(self) -> float:
        return self.events / self.bases

    @property
    def bounds(self) -> tuple[float, float]:
        """A 95% interval for the count alone; the model's own errors come on top."""
        root = self.events**0.5
        return max(root - 1, 0) ** 2 / self.bases, (root + 1) ** 2 / self.bases


@dataclass(frozen=True, eq=False)
class Parsed:
    pieces: Pieces
    features: Columns
    offsets: Floats  # log weights that are not fitted: the chance of each link
    posterior: Floats

    @cached_property
    def link_posterior(self) -> Floats:
        pieces = self.pieces
        totals = np.bincount(pieces.link_in + 1, self.posterior, len(pieces.links) + 1)
        return totals[1:].astype(float)

    @cached_property
    def best_pieces(self) -> Ints:
        """The likeliest piece of each ORF that probably codes."""
        likely = np.flatnonzero(self.posterior > 0.01)
        likely = likely[np.argsort(-self.posterior[likely], kind="stable")]
        _, first, orf = np.unique(self.pieces.orf[likely], return_index=True, return_inverse=True)
        return likely[first[np.bincount(orf, self.posterior[likely]) > 0.7]]


@dataclass(frozen=True, eq=False)
class Result:
    genes: Parsed  # the parse to report
    linked: Parsed  # the same if indels are repaired; or else one that allows them
    estimate: Estimate
    repaired: bool


class Parser:
    """One assembly with its coding scores, which are large and so are overwritten in place."""

    def __init__(self, assembly: Assembly, shipped: Shipped) -> None:
        self.assembly, self.shipped, self.weights = assembly, shipped, shipped.weights
        self.neighbours = np.sum([self.weights[k] * x for k, x in NEIGHBOURS.items()], axis=0)
        self.generic, self.own = np.empty((2, len(assembly.bases)), dtype=np.float32)
        self.levels = coding.local_gc_levels(assembly)
        tables = shipped.coding.tables(assembly.is_stop)
        coding.scores_to_stop(assembly, tables, self.levels, self.generic)
        self.cover = best_cover(assembly, coding.find_cores(assembly, self.generic, 300))
        self.background = coding.background_pairs(assembly)
        self.gc = coding.gc_content(self.background)

    def seed(self) -> Parsed:
        """Parse with the shipped models alone."""
        return self._parsed(*self._pieces(self.generic, SEEDING, self.shipped.starts))

    def tga_odds(self, seed: Parsed) -> float:
        """Log odds that TGA is no stop: genes go on coding after it, and not after other stops."""
        pieces, best = seed.pieces, self._genes(seed)
        stop = pieces.last[best[~pieces.open_end[best]]]
        after = self.assembly.codons.take(stop[:, None] + 3 * np.arange(31), mode="clip")
        no_stops = np.zeros_like(self.assembly.is_stop)
        tables = coding.padded(self.shipped.coding.tables(no_stops))
        scores = tables[self.levels[stop >> coding.BLOCK_BITS, None], after[:, :-1], after[:, 1:]]
        blocked = np.isin(after[:, 1:], [CODONS.index("TAA"), CODONS.index("TAG"), BROKEN])
        goes_on = (scores.sum(axis=1) > 0) & ~blocked.any(axis=1)
        tga = after[:, 0] == CODONS.index("TGA")
        if_stop, if_read = (goes_on[~tga].sum() + 1) / ((~tga).sum() + 12), 0.7
        odds = np.where(goes_on[tga], if_read / if_stop, (1 - if_read) / (1 - if_stop))
        return float(np.log(odds).sum()) if if_stop < if_read else 0.0

    def train(self, seed: Parsed) -> Model:
        """Learn the codons and signals of the genes in a parse, parse again, and repeat."""
        assembly, stops = self.assembly, self.assembly.orfs.stop
        any_stops = starts.count_around(assembly, stops[:: len(stops) // 20_000 + 1])

        def table_of(parsed: Parsed) -> Floats:
            pieces, chosen = parsed.pieces, self._genes(parsed)
            genes = coding.count_pairs(assembly, pieces.begin[chosen], pieces.last[chosen], 3)
            return coding.own_table(genes, self.background, self.shipped.coding, assembly.is_stop)

        signals = self._train_signals(seed, self.shipped.starts, any_stops)
        self._score_codons(self.gc, table_of(seed))
        pieces, features = self._pieces(self.own, TRAINING, signals)
        signals = self._train_signals(self._parsed(pieces, features), signals, any_stops)
        parsed = self._parsed(pieces, features | end_features(pieces, signals))
        signals = self._train_signals(parsed, signals, any_stops)
        return Model(assembly.code.table, self.gc, table_of(parsed), signals, self.shipped)

    def apply(self, model: Model, shortest: int, rate: float | None) -> Result:
        """Parse with a trained model. `rate` overrules the estimate of the indel rate."""
        # With a higher limit, short genes would stay in the parse by joining their neighbours.
        assembly, limits = self.assembly, Limits(min(shortest, SHORTEST))
        self._score_codons(model.gc, model.table)
        cores = coding.find_cores(assembly, self.own, 90)
        self.cover = best_cover(assembly, cores)
        runs = indels.runs_in_genes(assembly, cores)
        bases = float(runs @ indels.RUNS)

        def linked(cores: coding.Cores, rates: Floats, weakest: float) -> Parsed:
            links = indels.find_links(assembly, self.own, model.table, cores, rates, weakest)
            return self._parsed(*self._pieces(self.own, limits, model.starts, links), rates)

        def settled(
            parsed: Parsed, rates: Floats, seen: float, rounds: int
        ) -> tuple[Parsed, Floats]:
            """EM on the rates."""
            for _ in range(rounds):
                events = indels.count_events(
                    assembly, parsed.pieces.links, parsed.link_posterior, rates
                )
                scale = rate * bases / max(events.sum(), 1e-9) if rate else 1 / seen
                rates = indels.estimate_rates(events * scale, runs)
                parsed = self._parsed(parsed.pieces, parsed.features, rates)
            return parsed, rates

        def count(parsed: Parsed) -> float:
            return float(parsed.link_posterior @ assembly.is_home(parsed.pieces.links.site))

        rates = indels.rates_of(rate or SUSPECT_RATE, 2, runs)
        suspects = linked(cores, rates, PLAIN_LINK)
        plain, rates = settled(suspects, rates, PLAIN_SHARE, 1)
        estimate = Estimate(count(plain), PLAIN_SHARE * bases)
        if rate or (rate is None and estimate.events >= FEWEST and estimate.rate > 0.7 * NEAR_ZERO):
            rates = settled(plain, rates, PLAIN_SHARE, 2)[1]
            cores = coding.find_cores(assembly, self.own, 0)
            full = settled(linked(cores, rates, 0.0), rates, FOUND_SHARE, 3)[0]
            estimate = Estimate(count(full), FOUND_SHARE * bases)
            if rate or estimate.bounds[0] > NEAR_ZERO:
                return Result(full, full, estimate, repaired=True)
        return Result(self._parsed(suspects.pieces, suspects.features), suspects, estimate, False)

    def _score_codons(self, gc: float, table: Floats) -> None:
        tables = self.shipped.coding.by_level(table, gc, self.assembly.is_stop)
        coding.scores_to_stop(self.assembly, tables, self.levels, self.own)

    def _pieces(
        self,
        own: coding.Singles,
        limits: Limits,
        signals: starts.StartModel,
        links: indels.Links = indels.NO_LINKS,
    ) -> tuple[Pieces, Columns]:
        pieces = find_pieces(self.assembly, own, self.generic, self.cover, links, limits)
        features = coding_features(self.assembly, pieces, own, self.generic, self.levels)
        return pieces, features | end_features(pieces, signals)

    def _parsed(self, pieces: Pieces, features: Columns, rates: Floats | None = None) -> Parsed:
        """Without rates, no link may be taken."""
        chance = np.full(len(pieces.links), -1e4)
        if rates is not None:
            chance = np.log(pieces.links.weighted(rates).sum(axis=1))
        offsets = np.append(chance, 0)[pieces.link_in]
        scores = offsets.copy()
        for name, values in features.items():
            scores += self.weights[name] * values
        return Parsed(
            pieces, features, offsets, parse(pieces.layout, scores, self.neighbours).pieces
        )

    def _genes(self, parsed: Parsed) -> Ints:
        """The pieces to learn from, with repeats and a circle's margins only once."""
        best, pieces = parsed.best_pieces, parsed.pieces
        best = best[self.assembly.is_home(pieces.begin[best])]
        last = pieces.last[best]
        ends = self.assembly.codons.take(last[:, None] - 3 * np.arange(1, 17), mode="clip")
        return best[np.sort(np.unique(ends.view("V16"), return_index=True)[1])]

    def _train_signals(
        self, parsed: Parsed, model: starts.StartModel, any_stops: Floats
    ) -> starts.StartModel:
        pieces, chosen, genes = parsed.pieces, parsed.pieces.with_codon, self._genes(parsed)
        true = parsed.posterior[chosen] * np.isin(pieces.orf[chosen], pieces.orf[genes])
        rivals = np.bincount(pieces.orf[chosen], true)[pieces.orf[chosen]] - true
        some = true > 0.1
        examples = pieces.windows[some], pieces.kind[chosen[some]], true[some]
        model = starts.train_motifs(model, self.shipped.starts, *examples, rounds=4)
        model = starts.train_context(
            model,
            starts.count_context(pieces.windows[some], true[some]),
            starts.count_context(pieces.windows, rivals),
        )
        stops = starts.count_around(self.assembly, pieces.last[genes[~pieces.open_end[genes]]])
        return starts.train_stops(model, stops, any_stops)
