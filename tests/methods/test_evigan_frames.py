"""Reading frames in bulk, against the same rules applied to the letters of one chain at a time."""

import itertools
import random
import re

import numpy as np
import pytest

from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Structure
from genesuite.genes.genetic_code import genetic_code
from genesuite.genes.sequence import Sequence, reverse_complement
from genesuite.methods.evigan import orfs
from genesuite.methods.evigan.chains import Chains, Transcripts
from genesuite.methods.evigan.records import ChainRecords
from genesuite.methods.evigan.strands import OPEN_INTRON, SHORTEST_CDS
from tests import eukaryote as sim

WORDS = {
    "ATG": 6,
    "TAA": 1,
    "TGA": 1,
    "TAR": 0.5,
    "TAN": 1,
    "AG": 5,
    "GT": 5,
    "C": 30,
    "N" * 10: 0.3,
}


class Plain:
    """A transcript is its exons, its phase, and whether its start and its end are open."""

    def __init__(self, letters, code):
        self.letters, self.code = letters, code
        self.gaps = [gap.span() for gap in re.finditer("[NRY]{10,}", letters)]

    def spliced(self, exons):
        return "".join(self.letters[a:b] for a, b in exons)

    def first_stop(self, letters, phase):
        codon = self.code.translate(letters[phase:]).find("*")
        return phase + 3 * codon + 3 if codon >= 0 else 0

    def crosses_gap(self, exons):
        return any(a < end and start < b for a, b in exons for start, end in self.gaps)

    def known(self, begin, end):
        before = max([0] + [b for _, b in self.gaps if b <= begin])
        return before, min([len(self.letters)] + [a for a, _ in self.gaps if a >= end])

    def is_valid(self, exons, phase, open_start, open_end):
        letters, (begin, _), (_, end) = self.spliced(exons), exons[0], exons[-1]
        before, after = self.known(begin, end)
        may_begin = begin - before < (OPEN_INTRON if self.letters[:begin].endswith("AG") else 3)
        may_end = after - end < (OPEN_INTRON if self.letters[end : end + 2] in ("GT", "GC") else 3)
        return (
            len(letters) - phase >= SHORTEST_CDS
            and self.first_stop(letters, phase) == (0 if open_end else len(letters))
            and (may_begin if open_start else letters.startswith("ATG"))
            and (may_end or not open_end)
            and not self.crosses_gap(exons)
        )

    def reading(self, exons, stated, fragment):
        letters, (start, end), readings = self.spliced(exons), exons[-1], []
        if self.crosses_gap(exons) or len(letters) < SHORTEST_CDS:
            return None
        for phase in (stated,) if fragment and stated >= 0 else range(3):
            stop, own = self.first_stop(letters, phase), exons
            follows = self.first_stop(self.letters[end : end + 3], 0)
            if not stop and (len(letters) - phase) % 3 == 0 and follows:
                stop, own = len(letters), (*exons[:-1], (start, end + 3))
            if stop in (0, len(letters)):
                found = own, phase, phase > 0 or letters[:3] != "ATG", not stop
                if phase == stated or not (any(found[2:]) or fragment):
                    return found
                readings.append(found)
        return min(readings, key=lambda found: sum(found[2:]), default=None)

    def completed(self, exons, phase, open_start, open_end):
        cuts = list(itertools.chain(*exons))
        before, after = self.known(cuts[0], cuts[-1])
        at, cuts[0] = cuts[-1] - (len(self.spliced(exons)) - phase) % 3, cuts[0] + phase
        if open_end:
            stop = self.first_stop(self.letters[at:after], 0)
            cuts[-1], open_end = at + stop if stop else after, not stop
        while open_start and self.letters[cuts[0] : cuts[0] + 3] != "ATG":
            if cuts[0] - 3 < before:
                break
            cuts[0] -= 3
            if self.first_stop(self.letters[cuts[0] : cuts[0] + 3], 0):
                return None
        else:
            open_start = False
        whole = tuple(zip(cuts[::2], cuts[1::2], strict=True)), 0, open_start, open_end
        return whole if all(a < b for a, b in whole[0]) and self.is_valid(*whole) else None

    def longest_orf(self, exons):
        letters, bases = self.spliced(exons), [at for a, b in exons for at in range(a, b)]
        starts = (start.start() for start in re.finditer("ATG", letters))
        orf = max((bases[at : self.first_stop(letters, at)] for at in starts), key=len, default=[])
        is_real = len(orf) >= orfs.SHORTEST_ORF and not self.crosses_gap([(n, n + 1) for n in orf])
        return orf if is_real else None

    def between_gaps(self, exons):
        bases = [at for a, b in exons for at in range(a, b)]
        runs = itertools.groupby(bases, key=lambda at: self.crosses_gap([(at, at + 1)]))
        return [list(run) for in_gap, run in runs if not in_gap]


def listed(transcripts):
    traits = transcripts.phase, transcripts.open_start, transcripts.open_end
    return list(zip(transcripts.exons.parts(), *(own.tolist() for own in traits), strict=True))


def bases_of(chains):
    return [[at for a, b in exons for at in range(a, b)] for exons in chains.parts()]


@pytest.fixture(params=range(6))
def case(request):
    rng, sign = random.Random(request.param), (1, -1)[request.param % 2]
    code = genetic_code((1, 4, 6)[request.param % 3])
    letters = "".join(rng.choices(list(WORDS), list(WORDS.values()), k=900))
    chains = []
    for _ in range(600):
        at, width = rng.randrange(-20, len(letters)), rng.choice((12, 60, 200))
        near = range(max(at, 0), min(at + width, len(letters) + 1))
        cuts = sorted(rng.sample(near, min(2 * rng.randint(1, 3), len(near) // 2 * 2)))
        chains += [tuple(zip(cuts[::2], cuts[1::2], strict=True))] if cuts else []
    strand = sim.strand_of(letters if sign > 0 else reverse_complement(letters), sign, code)
    return rng, strand, Plain(letters, code), chains


def test_validity(case):
    _, strand, plain, chains = case
    given = list(itertools.product(chains, range(3), (False, True), (False, True)))
    chains, *traits = zip(*given, strict=True)
    transcripts = Transcripts(Chains.of(chains), *map(np.array, traits))
    assert strand.is_valid(transcripts).tolist() == [plain.is_valid(*own) for own in given]
    assert strand.is_valid(transcripts).any()


def test_reading_and_completing(case):
    rng, strand, plain, chains = case
    given = [(own, rng.randrange(-1, 3), rng.random() < 0.4) for own in chains]
    stated = [
        Structure(1, own, (phase,) * len(own), fragment=is_hit) for own, phase, is_hit in given
    ]
    found, reads = orfs.reading(strand, ChainRecords.of([sim.source("a", stated)], {"chr": 0}))
    expected = [plain.reading(*own) for own in given]
    assert found.tolist() == [own is not None for own in expected]
    assert listed(reads[found]) == list(filter(None, expected))
    whole = {plain.completed(*own) for own in expected if own} - {None}
    assert listed(orfs.completed(strand, reads[found])) == sorted(whole)
    assert len(whole) > 20


def test_longest_frames(case, monkeypatch):
    _, strand, plain, chains = case
    monkeypatch.setattr(orfs, "SHORTEST_ORF", 12)
    which, found = orfs.longest_orfs(strand, Chains.of(chains))
    expected = {n: orf for n, own in enumerate(chains) if (orf := plain.longest_orf(own))}
    assert dict(zip(which.tolist(), bases_of(found.exons), strict=True)) == expected
    assert len(expected) > 10


def test_pieces_between_gaps(case):
    _, strand, plain, chains = case
    owner, pieces = strand.between_gaps(Chains.of(chains))
    expected = [(n, piece) for n, own in enumerate(chains) for piece in plain.between_gaps(own)]
    assert list(zip(owner.tolist(), bases_of(pieces), strict=True)) == expected


def test_distinct_transcripts_come_in_order():
    rng, exons = random.Random(0), [(0, 2), (0, 3), (5, 6), (5, 7), (8, 9)]
    given = [
        (tuple(sorted(rng.sample(exons, rng.randint(1, 3)))), rng.randrange(2), False, n % 2 == 0)
        for n in range(333)
    ]
    chains, *traits = zip(*given, strict=True)
    at, numbers = Transcripts(Chains.of(chains), *map(np.array, traits)).distinct()
    assert [given[n] for n in at] == sorted(set(given))
    assert [given[at[n]] for n in numbers] == given


@pytest.mark.parametrize("strand", [1, -1])
def test_each_blocks_phase_implies_that_of_the_first(strand):
    chain = Structure(strand, ((0, 4), (20, 25), (40, 44)), phases=(1, 0, ev.UNKNOWN)[::strand])
    wrong = chain._replace(phases=(1, 0, 0)[::strand])
    batch = sim.batch([Sequence("chr", "A" * 50)], [sim.source("a", [chain, wrong])])
    assert batch.chains.phase.tolist() == [1, 1]
    assert batch.chains.implied_phases.tolist() == [0b010, 0b011]
