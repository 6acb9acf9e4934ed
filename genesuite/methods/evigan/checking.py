"""Checking each record against the sequence, which turns it into claims about a strand."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from genesuite.arrays import Bools, Ints
from genesuite.genes import evidence as ev
from genesuite.genes.genetic_code import GeneticCode
from genesuite.methods.evigan import claims as cl
from genesuite.methods.evigan import orfs
from genesuite.methods.evigan.chains import Chains, Rows, Transcripts
from genesuite.methods.evigan.claims import Blocks, Claims, Models, Signals
from genesuite.methods.evigan.records import SIGNAL_KINDS, ChainRecords, SignalRecords
from genesuite.methods.evigan.regions import Batch
from genesuite.methods.evigan.strands import SHORTEST_INTRON, Strand

SITE_REACH = 12  # bases of a splice-site row in which its GT or AG is looked for
# A record's fate has a bit for each of these. Only some records can be tested against the
# sequence. A misfit would be expected of another assembly or code, more than of a careless program.
FATES = "read", "tested", "misfit", "rejected", "repaired", "other_code", "wrong_phases"
READ, TESTED, MISFIT, REJECTED, REPAIRED, OTHER_CODE, WRONG_PHASES = (1 << n for n in range(7))
_BITS = np.arange(1 << len(FATES))[:, None] >> np.arange(len(FATES)) & 1  # [fate, name]


@dataclass(frozen=True, eq=False)
class Checked:
    """A batch's two strands, the claims about each, and the fates of its records."""

    batch: Batch
    strands: tuple[Strand, Strand]
    claims: tuple[Claims, Claims]
    chain_fates: Ints
    signal_fates: Ints

    def counts(self, region: int | None = None) -> list[Counter[str]]:
        """By source, how many records of the batch, or of one region, have each of the FATES."""
        tally = np.zeros((self.claims[0].sources, len(_BITS)), dtype=np.int64)
        pairs = (self.batch.chains, self.chain_fates), (self.batch.signals, self.signal_fates)
        for records, fates in pairs:
            own = slice(None) if region is None else records.place == region
            np.add.at(tally, (records.source[own], fates[own]), 1)
        return [Counter(dict(zip(FATES, row, strict=True))) for row in (tally @ _BITS).tolist()]


def check(batch: Batch, kinds: list[str], code: GeneticCode) -> Checked:
    """A record that may lie on either strand has the fate of the one with fewer faults."""
    strands = Strand(batch, 1, code), Strand(batch, -1, code)
    plus, minus = checkers = [_Checker(strand, kinds) for strand in strands]
    chains, faults = batch.chains, _BITS.sum(axis=1)
    chain_fates, stated = np.full(len(chains), len(_BITS) - 1), _strands_of(chains, strands, kinds)
    for checker in checkers:
        rows = np.flatnonzero(stated != -checker.strand.sign)
        new, old = checker.add_chains(chains, rows), chain_fates[rows]
        chain_fates[rows] = np.where(faults[new] < faults[old], new, old)
    used = plus.add_signals(batch.signals) | minus.add_signals(batch.signals)
    return Checked(
        batch,
        strands,
        claims=(plus.claims(), minus.claims()),
        chain_fates=(READ | chain_fates) * ~chains.is_read,  # their introns are counted already
        signal_fates=READ | TESTED | (MISFIT | REJECTED) * ~used,
    )


def _strands_of(chains: ChainRecords, strands: tuple[Strand, Strand], kinds: list[str]) -> Ints:
    """A transcript's stated strand is often that of the read, so splice motifs overrule it."""
    owner, start, end = chains.blocks.introns
    plus, minus = (
        chains.blocks.count_introns(own.is_intron(*own.place(chains.place[owner], start, end)))
        for own in strands
    )
    is_stated = np.isin(kinds, ev.PREDICTION)[chains.source] | chains.has_phases | (plus == minus)
    return np.where(is_stated, chains.strand, np.sign(plus - minus))


class _Checker:
    """Gathers the claims about one strand. A method that is given records returns their fates."""

    def __init__(self, strand: Strand, kinds: list[str]) -> None:
        self.strand, self.kinds = strand, np.array(kinds)
        self._models, self._transcribed = [cl.NO_MODELS], [cl.NO_MODELS]
        self._blocks, self._spans = [cl.NO_BLOCKS], [cl.NO_BLOCKS]
        self._hints = [cl.NO_TRANSCRIPTS]
        self._signals = {kind: [cl.NO_SIGNALS] for kind in SIGNAL_KINDS}

    def claims(self) -> Claims:
        return Claims(
            sources=len(self.kinds),
            models=Models.joined(self._models),
            hints=Transcripts.joined(self._hints),
            signals={kind: Signals.joined(own) for kind, own in self._signals.items()},
            blocks=Blocks.joined(self._blocks),
            spans=Blocks.joined(self._spans),
            transcribed=Models.joined(self._transcribed),
        )

    def add_signals(self, records: SignalRecords) -> Bools:
        """Whether each fits. An intron's strand follows from its motif, whatever was stated."""
        start, end = self.strand.place(records.place, records.start, records.end)
        used, may_lie_here = np.zeros(len(records), dtype=bool), records.strand != -self.strand.sign
        for kind in SIGNAL_KINDS:
            rows = np.flatnonzero(records.are(kind) & (may_lie_here | (kind == ev.INTRON)))
            if len(rows):
                fits, left, right = _located(self.strand, kind, start[rows], end[rows])
                found = Signals(records.source[rows], left, right, records.depth[rows])
                self._signals[kind].append(found[fits])
                used[rows] = fits
        return used

    def add_chains(self, records: ChainRecords, rows: Ints) -> Ints:
        fates, is_read = np.zeros(len(rows), dtype=np.int64), records.is_read[rows]
        predicted = (self.kinds == ev.PREDICTION)[records.source[rows]]
        for which, add in (
            (predicted & ~is_read, self._add_predictions),
            (~predicted & ~is_read, self._add_alignments),
            (is_read, self._add_long_reads),
        ):
            if which.any():
                fates[which] = add(records[rows[which]])
        return fates

    def _exons(self, region: Ints, blocks: Chains) -> Chains:
        return self.strand.place_chains(region, blocks).without_introns_under(SHORTEST_INTRON)

    def _placed(self, records: ChainRecords) -> ChainRecords:
        """With their blocks as exons of this strand. Where some were joined, no phase is wrong."""
        exons = self._exons(records.place, records.blocks)
        implied = records.implied_phases * (exons.sizes == records.blocks.sizes)
        return replace(records, blocks=exons, implied_phases=implied)

    def _add_predictions(self, given: ChainRecords) -> Ints:
        strand, records, own = self.strand, self._placed(given), given[given.exons.sizes > 0]
        with_utrs = self._exons(own.place, own.exons)
        self._add_transcribed(replace(own, blocks=with_utrs)[_within_sequence(strand, own)])
        # Each piece between gaps is a partial gene, whose frame only the sequence can tell.
        is_cut = strand.crosses_gap(records.blocks)
        owner, exons = strand.between_gaps(records.blocks)
        pieces = replace(records[owner], blocks=exons)
        pieces.phase[is_cut[owner]], pieces.implied_phases[is_cut[owner]] = ev.UNKNOWN, 0
        fates, of_pieces = np.zeros(len(records), dtype=np.int64), self._add_pieces(pieces)
        fates[owner] = of_pieces
        kept = np.bincount(owner, of_pieces & REJECTED == 0, len(records)) > 0
        fates |= REPAIRED * (kept & (records.blocks.sizes < given.blocks.sizes))
        # A model that its own program calls broken is no sign of another assembly.
        return np.where(is_cut | records.fragment, np.where(kept, REPAIRED, REJECTED), fates)

    def _add_pieces(self, records: ChainRecords) -> Ints:
        strand, exons = self.strand, records.blocks
        found, reads = orfs.reading(strand, records)
        broken = found & reads.is_open
        broken[broken] = ~strand.is_valid(reads[broken])
        other_code = broken & _end_at_standard_stops(strand, reads)
        owner, donors, acceptors = exons.introns
        no_usual_intron = exons.count_introns(strand.is_intron(donors, acceptors)) == 0
        open_by_chance = broken & (exons.sizes > 1) & no_usual_intron
        kept = found & ~other_code & ~open_by_chance
        self._add_introns(records, kept[owner])
        loose = broken & reads.open_start & reads.open_end & (exons.sizes == 1)
        fates = TESTED | MISFIT * loose | REPAIRED * (broken | (reads.exons.end != exons.end))
        fates[kept] |= self._add_reads(records[kept], reads[kept])
        return np.where(kept, fates, TESTED | MISFIT | REJECTED | OTHER_CODE * other_code)

    def _add_alignments(self, given: ChainRecords) -> Ints:
        records = self._placed(given)
        exons, is_protein = records.blocks, (self.kinds == ev.PROTEIN)[records.source]
        real = self.strand.is_intron(*exons.introns[1:])
        self._add_introns(records, real)
        seen = exons.count_introns(real)
        spliced = seen == exons.sizes - 1
        fates: Ints = (TESTED | MISFIT * (seen == 0)) * (exons.sizes > 1) | REPAIRED * ~spliced

        rows = np.flatnonzero(is_protein & spliced)
        proteins = records[rows]
        found, reads = orfs.reading(self.strand, proteins)
        # An aligner knows its frame, so only a whole gene overrules it.
        found &= (proteins.phase == ev.UNKNOWN) | (proteins.phase == reads.phase) | ~reads.is_open
        fates[rows] = TESTED | MISFIT * (proteins.blocks.sizes == 1) | REPAIRED
        fates[rows[found]] = TESTED | self._add_reads(proteins[found], reads[found])

        self._add_exons(records[np.delete(np.arange(len(records)), rows[found])])
        transcripts = records[spliced & ~is_protein & ~records.fragment]
        self._add_orfs(transcripts)
        self._add_transcribed(transcripts)
        return fates

    def _add_long_reads(self, given: ChainRecords) -> Ints:
        records = self._placed(given)
        exons = records.blocks
        records = records[exons.count_introns(~self.strand.is_intron(*exons.introns[1:])) == 0]
        self._add_transcribed(records)
        spliced = records[records.blocks.sizes > 1]  # another may be genomic, and has no strand
        self._add_exons(spliced)
        self._add_orfs(spliced)
        return np.zeros(len(given), dtype=np.int64)

    def _add_introns(self, records: ChainRecords, which: Rows) -> None:
        owner, left, right = (column[which] for column in records.blocks.introns)
        introns = Signals(records.source[owner], left, right, records.depth[owner])
        self._signals[ev.INTRON].append(introns)

    def _add_exons(self, records: ChainRecords, frames: Ints | None = None) -> None:
        exons, unknown = records.blocks, np.full(len(records), ev.UNKNOWN)
        frames = unknown[exons.owner] if frames is None else frames
        self._blocks.append(Blocks(records.source[exons.owner], exons.left, exons.right, frames))
        self._spans.append(Blocks(records.source, exons.begin, exons.end, unknown))

    def _add_transcribed(self, records: ChainRecords) -> None:
        whole = Transcripts.whole(records.blocks)
        self._transcribed.append(Models(records.source, records.depth, whole))

    def _add_orfs(self, records: ChainRecords) -> None:
        which, found = orfs.longest_orfs(self.strand, records.blocks)
        self._add_models(Models(records.source[which], records.depth[which], found))

    def _add_reads(self, records: ChainRecords, reads: Transcripts) -> Ints:
        """Add chains whose frames are known. Their fates tell only whether phases were wrong."""
        self._add_exons(replace(records, blocks=reads.exons), reads.frames)
        self._add_models(Models(records.source, records.depth, reads)[~records.fragment])
        self._hints.append(orfs.completed(self.strand, reads[reads.is_open | records.fragment]))
        wrong: Bools = records.implied_phases & ~(1 << reads.phase) != 0
        return (REPAIRED | WRONG_PHASES) * wrong.astype(np.int64)

    def _add_models(self, models: Models) -> None:
        own = models.transcripts
        for kind, at, is_open in (
            (ev.START, own.exons.begin, own.open_start),
            (ev.STOP, own.exons.end, own.open_end),
        ):
            self._signals[kind].append(Signals(models.source, at, at, models.depth)[~is_open])
        valid = ~own.is_open
        valid[own.is_open] = self.strand.is_valid(own[own.is_open])
        self._models.append(models[valid])


def _located(strand: Strand, kind: str, start: Ints, end: Ints) -> tuple[Bools, Ints, Ints]:
    """Whether the sequence has each signal of a kind, and where."""
    if kind == ev.INTRON:
        return (end - start >= SHORTEST_INTRON) & strand.is_intron(start, end), start, end
    if kind == ev.START:
        return (end - start == 3) & strand.spells(start, "ATG"), start, start
    if kind == ev.STOP:
        return (end - start == 3) & strand.is_stop(start), end, end
    # Programs differ in which base beside a splice site they name.
    motifs, shift = (("GT", "GC"), 0) if kind == ev.DONOR else (("AG",), 2)
    near = start[:, None] + np.arange(-1, SITE_REACH)
    found = np.hstack([strand.spells(near - shift, m) & (near < end[:, None] + 2) for m in motifs])
    site = start - 1 + found.argmax(axis=1) % near.shape[1]
    return np.any(found, axis=1), site, site


def _within_sequence(strand: Strand, records: ChainRecords) -> Bools:
    """Whether their UTRs are. Readers check only the CDS."""
    sizes = np.array([len(region.sequence) for region in strand.batch.regions])
    within: Bools = records.exons.end <= sizes[records.place]
    return within


def _end_at_standard_stops(strand: Strand, reads: Transcripts) -> Bools:
    ends = reads.exons.end + np.array([[-3], [0]])
    in_frame = reads.open_end & ((reads.exons.lengths - reads.phase) % 3 == 0)
    found: Bools = in_frame & strand.spells(ends, "TAA", "TAG", "TGA").any(axis=0)
    return found
