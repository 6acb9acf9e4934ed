"""What each source says about a side, after checking it against the sequence."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from genesuite.genes import evidence as ev
from genesuite.genes.evidence import Chain, Signal
from genesuite.genes.gene import Part
from genesuite.genes.genetic_code import GeneticCode
from genesuite.methods.evigan.regions import Region
from genesuite.methods.evigan.side import Side, Transcript

SHORTEST_INTRON = 15  # shorter gaps are indels or patched frameshifts
SHORTEST_ORF = 150  # in a transcript


def _depths() -> defaultdict[Part, float]:
    return defaultdict(float)


@dataclass(eq=False)
class Claims:
    """Each claim has its depth: the number of models, alignments or reads that make it."""

    models: dict[Transcript, float] = field(default_factory=lambda: defaultdict(float))
    hints: set[Transcript] = field(default_factory=set)  # completed by us, so not its own word
    # A start or stop is its position and frame, and a lone splice site its position twice.
    signals: dict[str, defaultdict[Part, float]] = field(
        default_factory=lambda: defaultdict(_depths)
    )
    blocks: list[tuple[int, int, int]] = field(default_factory=list)  # with their frames
    spans: list[Part] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Checked:
    """A region's two sides, their claims by source, and what checking did to each source."""

    sides: tuple[Side, Side]
    claims: tuple[list[Claims], list[Claims]]
    counts: list[Counter[str]]


def check(region: Region, kinds: list[str], code: GeneticCode) -> Checked:
    sides = Side(region, 1, code), Side(region, -1, code)
    checked = Checked(sides, ([], []), [])
    for kind, chains, signals in zip(kinds, region.chains, region.signals, strict=True):
        readers = [_Reader(side, kind) for side in sides]
        counts: Counter[str] = Counter(read=len(chains) + len(signals))
        for chain, copies in Counter(chain._replace(name="") for chain in chains).items():
            depth = chain.depth * copies
            faults = [reader.add_chain(chain, depth) for reader in _readers(chain, readers, kind)]
            faults.sort(key=len)
            counts.update(dict.fromkeys(faults[0], copies))
        for signal in signals:
            used = [r.add_signal(signal) for r in readers if _fits(signal, r.side)]
            counts["rejected"] += not any(used)
        for reader, claims in zip(readers, checked.claims, strict=True):
            claims.append(reader.claims)
        checked.counts.append(counts)
    return checked


def _fits(signal: Signal, side: Side) -> bool:
    """An intron's strand follows from its motif, whatever was stated."""
    return signal.kind == ev.INTRON or signal.strand in (0, side.sign)


def _readers(chain: Chain, readers: list["_Reader"], kind: str) -> list["_Reader"]:
    """A transcript's stated strand is often that of the read, so splice motifs overrule it."""
    if kind != ev.PREDICTION and not chain.phases and len(chain.blocks) > 1:
        gaps = [(a[1], b[0]) for a, b in itertools.pairwise(chain.blocks)]
        plus, minus = (sum(r.side.is_intron(*r.side.place(*g)) for g in gaps) for r in readers)
        if plus != minus:
            return [readers[minus > plus]]
    return [reader for reader in readers if chain.strand in (0, reader.side.sign)]


class _Reader:
    """Gathers the claims of one source on one side."""

    def __init__(self, side: Side, kind: str) -> None:
        self.side, self.kind, self.claims = side, kind, Claims()

    def add_signal(self, signal: Signal) -> bool:
        side, (start, end) = self.side, self.side.place(signal.start, signal.end)
        if signal.kind == ev.INTRON:
            return self._add_intron(start, end, signal.depth)
        if signal.kind == ev.START:
            found = [(start, start % 3)] * (side.letters[start:end] == "ATG")
        elif signal.kind == ev.STOP:
            found = [(end, end % 3)] * (end - start == 3 and side.is_stop(start))
        else:  # programs differ in which base beside a splice site they name
            motifs, shift = (("GT", "GC"), 0) if signal.kind == ev.DONOR else (("AG",), 2)
            near = range(max(start - 1, shift), min(end + 2, start + 12))
            found = [(p, p) for m in motifs for p in near if side.letters.startswith(m, p - shift)]
        for key in found[:1]:
            self.claims.signals[signal.kind][key] += signal.depth
        return bool(found)

    def _add_intron(self, start: int, end: int, depth: float) -> bool:
        real = end - start >= SHORTEST_INTRON and self.side.is_intron(start, end)
        if real:
            self.claims.signals[ev.INTRON][start, end] += depth
        return real

    def add_chain(self, chain: Chain, depth: float) -> list[str]:
        """Return what was wrong with it, if anything."""
        blocks = [self.side.place(*block) for block in chain.blocks[:: self.side.sign]]
        exons = ev.merged(blocks, SHORTEST_INTRON - 1)
        cuts = tuple(itertools.chain(*exons))
        introns = Transcript(cuts).introns
        if self.kind != ev.PREDICTION:
            spliced = sum(self._add_intron(*intron, depth) for intron in introns) == len(introns)
            if self.kind != ev.PROTEIN or not spliced:
                self._add_blocks(exons, [ev.UNKNOWN] * len(exons))
                if spliced and not chain.fragment and (orf := self._longest_orf(cuts)):
                    self._add_model(orf, depth)
                return [] if spliced else ["repaired"]
        stated = chain.phases[:: self.side.sign]
        read = self._reading(cuts, stated[0] if stated else ev.UNKNOWN, chain.fragment)
        if read is None:
            if self.kind == ev.PREDICTION:
                return ["rejected"]
            self._add_blocks(exons, [ev.UNKNOWN] * len(exons))
            return ["repaired"]
        frames = read.frames()
        self._add_blocks(read.exons, frames)
        if self.kind == ev.PREDICTION:
            for intron in introns:
                self.claims.signals[ev.INTRON][intron] += depth
        if not chain.fragment:
            self._add_model(read, depth)
        if read.open_start or read.open_end or chain.fragment:
            self.claims.hints.update(self._completed(read))
        phases = [(frame - start) % 3 for frame, (start, _) in zip(frames, exons, strict=True)]
        wrong = any(given not in (ev.UNKNOWN, p) for given, p in zip(stated, phases, strict=False))
        if wrong and len(exons) == len(blocks):
            return ["repaired", "wrong_phases"]
        changed = read.cuts != cuts or len(exons) < len(blocks)
        return ["repaired"] * (changed and self.kind == ev.PREDICTION)

    def _add_blocks(self, exons: Sequence[Part], frames: list[int]) -> None:
        self.claims.blocks += [(*exon, frame) for exon, frame in zip(exons, frames, strict=True)]
        self.claims.spans.append((exons[0][0], exons[-1][1]))

    def _add_model(self, model: Transcript, depth: float) -> None:
        if not model.open_start:
            self.claims.signals[ev.START][model.cuts[0], model.cuts[0] % 3] += depth
        if not model.open_end:
            self.claims.signals[ev.STOP][model.cuts[-1], model.cuts[-1] % 3] += depth
        if not (model.open_start or model.open_end) or self.side.is_valid(model):
            self.claims.models[model] += depth

    def _reading(self, cuts: tuple[int, ...], stated: int, fragment: bool) -> Transcript | None:
        """The frame without an inner stop. A whole gene overrules the stated phase."""
        side, letters = self.side, self.side.spliced(cuts)
        if side.crosses_gap(cuts) or len(letters) < 6:
            return None
        readings = []
        for phase in range(3):
            stop, ends = side.first_stop(letters, phase), cuts
            if not stop and (len(letters) - phase) % 3 == 0 and side.is_stop(cuts[-1]):
                stop, ends = len(letters), (*cuts[:-1], cuts[-1] + 3)
            if stop in (0, len(letters)):
                found = Transcript(ends, phase, phase > 0 or letters[:3] != "ATG", not stop)
                if phase == stated or not (found.open_start or found.open_end or fragment):
                    return found
                readings.append(found)
        return min(readings, key=lambda r: r.open_start + r.open_end, default=None)

    def _completed(self, read: Transcript) -> list[Transcript]:
        """A piece of a gene, carried on in its frame to the nearest start and stop."""
        side, cuts = self.side, read.cuts
        begin, end = cuts[0] + read.phase, cuts[-1]
        open_start = open_end = False
        floor = side.known_from(cuts[0]) or 0
        while read.open_start and not side.letters.startswith("ATG", begin):
            if open_start := begin - 3 < floor:
                break
            if side.is_stop(begin - 3):
                return []
            begin -= 3
        if read.open_end:
            end -= (read.length - read.phase) % 3
            later = side.stop_ends[side.stop_ends.searchsorted(end + 3) :][:2000]
            ceiling = side.known_until(cuts[-1]) or side.size
            end = int(next(iter(later[(later - end) % 3 == 0]), ceiling + 1))
            end, open_end = min(end, ceiling), end > ceiling
        whole = Transcript((begin, *cuts[1:-1], end), 0, open_start, open_end)
        return [whole] * (begin < whole.cuts[1] and end > whole.cuts[-2] and side.is_valid(whole))

    def _longest_orf(self, cuts: tuple[int, ...]) -> Transcript | None:
        letters = self.side.spliced(cuts)
        best, reached, begin = (0, 0), [0, 0, 0], letters.find("ATG")
        while 0 <= begin <= len(letters) - max(SHORTEST_ORF, best[1] - best[0]):
            if begin >= reached[begin % 3]:
                end = self.side.first_stop(letters, begin)
                reached[begin % 3] = end or len(letters)
                if end - begin > best[1] - best[0]:
                    best = begin, end
            begin = letters.find("ATG", begin + 1)
        if best[1] - best[0] < SHORTEST_ORF:
            return None
        orf: list[int] = []
        read = 0
        for start, end in Transcript(cuts).exons:
            left, right = max(start, start + best[0] - read), min(end, start + best[1] - read)
            orf += [left, right] * (left < right)
            read += end - start
        return None if self.side.crosses_gap(tuple(orf)) else Transcript(tuple(orf))
