"""Self-training: parse with the shipped numbers, learn from the likely genes, and parse again."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.finder import coding, starts
from genesuite.finder.assembly import Assembly
from genesuite.finder.candidates import Candidates, lay_out
from genesuite.finder.entries import NO_COVER, Limits, best_cover, find_entries
from genesuite.finder.features import (
    USUAL_DENSITY,
    atypical_score,
    coding_features,
    end_features,
    neighbour_weights,
)
from genesuite.finder.links import NO_LINKS, Links
from genesuite.finder.parameters import Shipped
from genesuite.finder.windows import count_context, windows_at
from genesuite.genes.sequence import N
from genesuite.hmm.weights import Columns, weigh
from genesuite.signals.repeats import SimpleRepeats

# Training needs only the plain genes.
SEEDING = Limits(min_bases=150, min_score=4, max_drop=4)
TRAINING = Limits(min_bases=150, min_score=5, max_drop=10)
PROBABLE = 0.7  # the posterior from which an ORF is learned from
LIKELY_START = 0.3  # and a start teaches the signals; the less likely ones would blur them
ALIKE_CODONS = 16  # genes whose last codons agree this far are copies
RIVAL_STOPS = 1000  # that the stops of genes are compared with; of n times as many, root n times
MOTIF_ROUNDS = 2  # of EM, after each parse
SHORT_ORF = 90  # bases; shorter ones hardly hold a core
WEAKEST_CORE = 8.0  # coding score
PRIOR_BASES = 20_000  # that the usual density of genes counts as
BASES_AT_ENDS = 1500  # and more for each contig, since the genes that it cuts are less plain


@dataclass(frozen=True, eq=False)
class Parsed:
    assembly: Assembly
    candidates: Candidates
    features: Columns
    offsets: Floats  # log weights that are not fitted: the chance of each link
    posterior: Floats
    link_features: Columns = field(default_factory=dict)  # of the linked candidates alone

    @property
    def coding_score(self) -> float:
        """The expected sum over the genes."""
        return float(self.posterior @ self.features["coding"])

    @cached_property
    def link_posterior(self) -> Floats:
        candidates = self.candidates
        totals = np.bincount(candidates.link_in + 1, self.posterior, len(candidates.links) + 1)
        return totals[1:].astype(float)

    @property
    def coding_share(self) -> float:
        """The expected share of known bases that lie in genes."""
        known = int(np.count_nonzero(self.assembly.bases[: self.assembly.half] < N))
        return float(self.posterior @ (self.candidates.end - self.candidates.begin)) / max(known, 1)

    @cached_property
    def best_candidates(self) -> Ints:
        """The likeliest candidate of each ORF that probably codes."""
        return self.candidates.likeliest(self.posterior, PROBABLE).candidate

    @cached_property
    def genes(self) -> Ints:
        """The candidates to learn from, with repeats and a circle's margins only once."""
        best = self.best_candidates[
            self.assembly.is_home(self.candidates.begin[self.best_candidates])
        ]
        last = self.candidates.last[best]
        ends = self.assembly.codons.take(
            last[:, None] - 3 * np.arange(1, ALIKE_CODONS + 1), mode="clip"
        )
        return best[np.sort(np.unique(ends.view(f"S{ALIKE_CODONS}"), return_index=True)[1])]


@dataclass(frozen=True, eq=False)
class Trained:
    """What the genes of one organism have taught."""

    gc: float
    table: Floats  # [codon before, codon]: coding scores at that GC content
    starts: starts.StartModel
    density: float = USUAL_DENSITY  # the share of bases in plain genes


class Trainer:
    """One assembly with its coding scores, which are large and so are overwritten in place."""

    def __init__(self, assembly: Assembly, shipped: Shipped) -> None:
        self.assembly, self.shipped, self.weights = assembly, shipped, shipped.weights
        # Until it has been trained, an assembly's own scores and signals are the shipped ones.
        self.generic = self.own = np.empty(len(assembly.bases), dtype=np.float32)
        self.signals, self.density, self._cover = shipped.starts, USUAL_DENSITY, NO_COVER
        self.levels = coding.local_gc_levels(assembly)
        tables = shipped.coding.tables(assembly.is_stop)
        coding.scores_to_stop(assembly, tables, self.levels, self.generic)

    @cached_property
    def background(self) -> Floats:
        return coding.background_pairs(self.assembly)

    @cached_property
    def gc(self) -> float:
        return coding.gc_content(self.background)

    def seed(self) -> Parsed:
        """Parse with the shipped models alone."""
        return self.parse(*self.candidates(SEEDING))

    def train(self, seed: Parsed) -> Trained:
        """Learn the codons and signals of the genes in a parse, parse again, and repeat."""
        self._train_signals(seed)
        self._score_codons(self.gc, self._table_of(seed))
        candidates, features = self.candidates(TRAINING)
        self._train_signals(self.parse(candidates, features))
        features |= end_features(self.assembly, candidates, self.signals)
        parsed = self.parse(candidates, features)
        size = int(self.assembly.sizes.sum())
        trust = size / (size + PRIOR_BASES + BASES_AT_ENDS * len(self.assembly.sizes))
        density = trust * parsed.coding_share + (1 - trust) * USUAL_DENSITY
        return self.learn(parsed, min(density, 1.0))

    def learn(self, parsed: Parsed, density: float) -> Trained:
        """The last step of that. The parse may have links."""
        self._train_signals(parsed)
        return Trained(self.gc, self._table_of(parsed), self.signals, density)

    def use(self, trained: Trained) -> coding.Cores:
        """Score all later candidates with this model. Returns the stretches that seem to code."""
        self._score_codons(trained.gc, trained.table)
        cores = coding.find_cores(self.assembly, self.own, SHORT_ORF, WEAKEST_CORE)
        self.signals, self._cover = trained.starts, best_cover(self.assembly, cores)
        self.density = trained.density
        return cores

    def candidates(self, limits: Limits, links: Links = NO_LINKS) -> tuple[Candidates, Columns]:
        """What may be a gene under the present scores, and its features."""
        entries = find_entries(self.assembly, self.own, self.generic, self._cover, links, limits)
        found = lay_out(self.assembly, entries, links, self.repeats)
        # A gene from another organism may fit the shipped model better, or an atypical one neither.
        scores = np.maximum(found.own_score, found.generic_score)
        if limits.atypical:
            scores = np.maximum(scores, atypical_score(found, self.levels))
        features = coding_features(found, scores, self.density)
        return found, features | end_features(self.assembly, found, self.signals)

    def parse(self, candidates: Candidates, features: Columns) -> Parsed:
        """Weigh all rows of candidates that take no link."""
        offsets = np.zeros(len(candidates.begin))
        offsets[candidates.linked] = -np.inf
        scores = offsets + weigh(features, self.weights)
        found = candidates.lattice.sum(scores, neighbour_weights(self.weights))
        return Parsed(self.assembly, candidates, features, offsets, found.posterior)

    def parse_with_links(
        self, candidates: Candidates, features: Columns, link_features: Columns, rates: Floats
    ) -> Parsed:
        """Weigh all rows of candidates, given the rates[kind, run length - 1] of indels."""
        weights, chance = self.shipped.repair_weights, candidates.links.weighted(rates).sum(axis=1)
        offsets = np.append(np.log(chance), 0)[candidates.link_in]
        scores = offsets + weigh(features, weights)
        scores[candidates.linked] += weigh(link_features, weights)
        found = candidates.lattice.sum(scores, neighbour_weights(weights))
        return Parsed(self.assembly, candidates, features, offsets, found.posterior, link_features)

    @cached_property
    def repeats(self) -> SimpleRepeats:
        return SimpleRepeats(self.assembly.bases[: self.assembly.half])

    def _score_codons(self, gc: float, table: Floats) -> None:
        if self.own is self.generic:
            self.own = np.empty_like(self.generic)
        tables = self.shipped.coding.by_level(table, gc, self.assembly.is_stop)
        coding.scores_to_stop(self.assembly, tables, self.levels, self.own)

    def _table_of(self, parsed: Parsed) -> Floats:
        candidates, genes, assembly = parsed.candidates, parsed.genes, self.assembly
        pairs = coding.count_pairs(assembly, candidates.begin[genes], candidates.last[genes], 3)
        return coding.own_table(pairs, self.background, self.shipped.coding, assembly.is_stop)

    @cached_property
    def _any_stops(self) -> Floats:
        stops = self.assembly.orfs.stop
        return self._count_around(stops[:: math.isqrt(len(stops) // RIVAL_STOPS) or 1])

    def _count_around(self, codons: Ints) -> Floats:
        return count_context(windows_at(self.assembly, codons), np.ones(len(codons)))

    def _train_signals(self, parsed: Parsed) -> None:
        candidates, genes, prior = parsed.candidates, parsed.genes, self.shipped.starts
        is_gene = np.zeros(len(self.assembly.orfs.stop), dtype=bool)
        is_gene[candidates.orf[genes]] = True
        chosen = np.flatnonzero(is_gene[candidates.orf] & candidates.with_codon)
        orf, true = candidates.orf[chosen], parsed.posterior[chosen]
        windows = windows_at(self.assembly, candidates.begin[chosen])
        around_rivals = count_context(windows, np.bincount(orf, true)[orf] - true)

        some = np.flatnonzero(true > LIKELY_START)
        windows, kinds, true = windows.take(some, axis=0), candidates.kind[chosen[some]], true[some]
        around = count_context(windows, true)
        stopped = genes[candidates.last[genes] < candidates.end[genes]]
        model = replace(
            self.signals,
            leader=starts.leader_of(around, prior),
            context=starts.start_context(around, around_rivals),
            stops=starts.stop_context(
                self._count_around(candidates.last[stopped]), self._any_stops
            ),
        )
        self.signals = starts.train_motifs(model, prior, windows, kinds, true, MOTIF_ROUNDS)
