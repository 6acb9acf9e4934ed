"""What speaks for transposons in a window of a genome, and what the genome teaches by that."""

from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Self

import numpy as np

from genesuite.arrays import Bases, Bools, Floats, Ints
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import C, G, N, other_strand
from genesuite.intervals import Track, merged, raise_to, runs, summed, window_sums
from genesuite.methods.te import repeats
from genesuite.methods.te.composition import STRENGTH, WORD, Counts
from genesuite.methods.te.default import Model
from genesuite.methods.te.domains import Domains, ProteinProfiles, plain_frames
from genesuite.methods.te.examples import Example, labels_of
from genesuite.methods.te.homology import MATCH, NO_MATCHES, Matches
from genesuite.methods.te.library_search import LibrarySearch, own_copies
from genesuite.methods.te.peptides import coding_frames, shortest_unlikely
from genesuite.methods.te.scan import INTRON, OUTSIDE, Bank
from genesuite.methods.te.taxonomy import (
    ALL_ORDERS,
    CLASS2,
    GENE,
    ORDER_OF_LEAF,
)
from genesuite.methods.te.words import interpolated, mirror, shortened

DOMAIN_BITS = 36.0  # of an alignment with a profile; chance reaches it once in some megabases
ECHOES = 3  # alignments with other places that are sought for each place
FEWEST_OF_PAIR = 3  # G and C in a word, and A and T; words with fewer recur by chance
MANY_COPIES = 2  # other copies of a word, from which it is no mere duplication
SHORTEST_REPEAT = 40  # words in a run, of which half must have so many
TAUGHT_FLANK = 200  # bases on each side of a domain that are counted as its transposon's
MISFIT = 0.007  # log odds for each base; right models lost up to 0.004, and wrong ones from 0.009
MISFIT_SLACK = 100.0  # log odds more, so that a short input rejects no model
COUNTS_OF_WORD = 150  # on average, that a model needs to be judged by words of some length
CLEARANCE = 300  # bases from any evidence, beyond which DNA is counted as the host's


@dataclass(frozen=True, eq=False)
class Evidence:
    bases: Bases
    matches: Matches  # the user's hits, and the copies of the library's families
    domains: Domains
    echoes: Domains  # alignments with other places of the window
    copies: Floats  # for the word around each base, its scattered other copies
    blank: Bools  # the bases that are unknown, or in simple or tandem repeats
    frames: Ints  # [frame, (start, end, strand)]: the long open ones

    @property
    def shortest_frame(self) -> int:
        return 3 * shortest_unlikely(self.bases)

    @cached_property
    def repeats(self) -> tuple[Ints, Ints]:
        """The starts and ends of the stretches that recur scattered."""
        dense = window_sums(self.copies >= MANY_COPIES, SHORTEST_REPEAT) >= SHORTEST_REPEAT
        return runs(dense)

    @cached_property
    def anchors(self) -> tuple[Ints, Ints]:
        """The starts and ends of all evidence of transposons."""
        hits = self.matches[self.matches["label"] != GENE]
        starts, ends = (
            np.concatenate([hits[side], self.domains[side], self.echoes[side], own])
            for side, own in zip(("start", "end"), self.repeats, strict=True)
        )
        return starts, ends

    def counts(self, table: int) -> Counts:
        """Of the transposons around the domains, of other repeats, and of the host."""
        examples, size = [], len(self.bases)
        for number, (name, order) in enumerate(ALL_ORDERS.items()):
            own = self.domains[ORDER_OF_LEAF[self.domains["leaf"]] == number]
            for start, end in merged(own[["start", "end"]].tolist(), 2 * TAUGHT_FLANK):
                bases = self.bases[max(start - TAUGHT_FLANK, 0) : end + TAUGHT_FLANK]
                examples.append(Example("", order.label, bases, name))
        known = np.zeros(size)
        for own in self.domains, self.matches[self.matches["label"] != GENE]:
            raise_to(known, own["start"] - CLEARANCE, own["end"] + CLEARANCE, np.ones(len(own)))
        echoes = np.repeat(self.echo_depth.values, np.diff(self.echo_depth.edges))
        taken = (known > 0) | self.blank
        frames, *parts = coding_frames(self.bases, np.array([0, size]), table)
        for _, start, end, strand in np.column_stack(frames.places(*parts)).tolist():
            if not taken[start:end].any() and echoes[start:end].mean() < 1:
                bases = self.bases[start:end]
                coding = bases if strand > 0 else other_strand(bases)
                examples.append(Example("", GENE, coding, exons=((0, end - start),)))
            taken[start:end] = True
        for start, end, _ in self.frames.tolist():
            taken[start:end] = True
        # Repeats that do not code are mostly the non-autonomous kin of DNA transposons.
        rest = np.where(taken | (echoes > 0), N, self.bases).astype(np.uint8)
        examples += [Example("", CLASS2, self.bases[~taken & (echoes >= ECHOES)], "DNA")]
        examples += [Example("", GENE, bases) for bases in (rest, other_strand(rest))]
        return Counts.of(examples, genetic_code(table))

    @cached_property
    def echo_depth(self) -> Track:
        """How many other places each base aligns with."""
        return summed(
            self.echoes["start"], self.echoes["end"], np.ones(len(self.echoes)), len(self.bases)
        )


@dataclass(frozen=True, eq=False)
class Scout:
    """What a genome is searched with."""

    profiles: ProteinProfiles
    families: list[Example]
    library: LibrarySearch | None
    table: int  # the genetic code

    @classmethod
    def of(cls, profiles: ProteinProfiles, families: list[Example], table: int) -> Self:
        profiles.prepare()
        sequences = [family.bases for family in families]
        library = LibrarySearch.of(sequences, labels_of(families)) if families else None
        return cls(profiles, families, library, table)

    def evidence(self, bases: Bases, matches: Matches) -> Evidence:
        frames = plain_frames([bases], self.table)
        domains, plain = self.profiles.search(frames), frames.bases
        copies, tandem = repeats.recurrence(plain)
        strong = window_sums((bases == C) | (bases == G), repeats.WORD // 2)
        copies[(strong < FEWEST_OF_PAIR) | (strong > repeats.WORD - FEWEST_OF_PAIR)] = 0
        _, *long_frames = frames.places(*frames.open_frames(shortest_unlikely(bases)))
        return Evidence(
            bases=bases,
            matches=np.concatenate([matches, self.copies_of_families(bases)]),
            domains=domains[domains["bits"] >= DOMAIN_BITS],
            echoes=own_copies(plain, repeats.NEAR, ECHOES),
            copies=copies,
            blank=(tandem > 0) | (plain == N),
            frames=np.column_stack(long_frames),
        )

    def copies_of_families(self, bases: Bases) -> Matches:
        if self.library is None:
            return NO_MATCHES
        return _as_matches(self.library.search(bases, np.array([0, len(bases)])))

    def bank(self, counts: list[Counts], model: Model | None) -> tuple[Bank, bool]:
        """The HMMs of the counts of a genome's windows and a model's, and whether that fits them.

        Without such a model, the families' counts are added.
        """
        own = reduce(Counts.combined, counts, Counts.of([], genetic_code(self.table)))
        if model and _fits(model.counts, own):
            return own.combined(model.counts).bank(), True
        return own.combined(Counts.of(self.families, genetic_code(self.table))).bank(), False


def _fits(model: Counts, genome: Counts) -> bool:
    """Whether a model explains a genome's single-copy DNA nearly as well as its own pairs do."""
    seen, pairs = genome.words[0, OUTSIDE], shortened(genome.words[0, OUTSIDE], 2)
    plain = model.words[0, INTRON] + model.words[0, OUTSIDE]
    length = int(np.clip(np.log(plain.sum() / COUNTS_OF_WORD + 1) / np.log(4), 2, WORD))
    every = model.words[0].sum(axis=0)  # serves where that DNA is full of short exons
    chains = interpolated(
        shortened(np.array([plain, every + every[mirror(WORD)]]), length), STRENGTH
    )
    loss = pairs @ np.log(interpolated(pairs, STRENGTH)) - max(
        np.log(chains) @ shortened(seen, length)
    )
    return bool(loss < MISFIT * seen.sum() + MISFIT_SLACK)


def _as_matches(found: Domains) -> Matches:
    matches = np.zeros(len(found), MATCH)
    for name in "start", "end", "bits":
        matches[name] = found[name]
    matches["label"], matches["subject"] = found["leaf"], found["profile"]
    forward = found["strand"] > 0
    matches["first"] = np.where(forward, found["first"], -found["last"])
    matches["last"] = np.where(forward, found["last"], -found["first"])
    return matches
