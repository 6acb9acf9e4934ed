"""From the posterior of each entry to genes: which ORFs, from where, and with what warnings."""

from dataclasses import replace

import numpy as np

from genesuite.arrays import Bools, Floats
from genesuite.genes.events import Event, EventKind
from genesuite.genes.gene import Gene
from genesuite.methods.ssa.candidates import Kind, locate
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.model import Model
from genesuite.methods.ssa.signals import DONOR
from genesuite.signals.splicing import site_score

LISTED = 0.001  # the probability from which an ORF that is not called is a candidate
READTHROUGH_FLAGGED = 0.1  # a warning costs less than a false stop
# Many records list the second half of a joined protein as a gene, so the fit underrates joins.
# That holds for linear genomes; the circles of DNA viruses have hardly any.
JOIN_FAVOURED = 3.0
FAVOURED = np.where(np.isin(Kind, (Kind.SLIP, Kind.READTHROUGH)), JOIN_FAVOURED, 1)  # by kind
SURE_SLIP = 0.7  # a -1 frameshift of lower probability is flagged
RUN_ON = 180  # a gene whose stop is unreadable seldom runs on for more bases than this
# A first exon that passes for a short gene usually ends at a donor, GURAGU, which spells a stop.
EXON_LENGTH, DONOR_BITS = 450, 5.0


class Caller:
    """The genes of one strand, along it, given the probability with which each entry is taken."""

    def __init__(self, lattice: Lattice, taken: Floats, known: list[Gene], model: Model) -> None:
        self.strand, self.orfs, self.entries = lattice.strand, lattice.orfs, lattice.entries
        self.taken, self.known, self.model = taken, known, model
        by_kind = np.bincount(
            self.entries.orf * len(Kind) + self.entries.kind,
            taken,
            len(self.orfs) * len(Kind),
        )
        self.by_kind = by_kind.astype(float, copy=False).reshape(-1, len(Kind))
        self.probability = self.by_kind.sum(axis=1)
        self.first_entry = self.entries.orf.searchsorted(np.arange(len(self.orfs) + 1)).tolist()
        # An ORF's end shares its step with the entry that reads through it.
        through = self.entries.kind == Kind.READTHROUGH
        by_step = np.bincount(lattice.entry_step[through], taken[through], len(lattice.bounds))
        self.read_through = by_step[lattice.end_step]
        self.built: dict[int, Gene | None] = {}

    def called(self) -> list[Gene]:
        return self._genes(self.probability > self.model.called)

    def candidates(self) -> list[Gene]:
        return self._genes((self.probability >= LISTED) & (self.probability <= self.model.called))

    def _genes(self, chosen: Bools) -> list[Gene]:
        return [
            self.flagged(gene.wrapped(self.strand.size), orf)
            for orf in chosen.nonzero()[0].tolist()
            if (gene := self.gene(orf))
        ]

    def gene(self, orf: int) -> Gene | None:
        """Enter the ORF in the best way that gives a gene."""
        if orf not in self.built:
            self.built[orf] = None  # on a circle, frameshifts might lead back here
            genes = (self._entered(orf, entry) for entry in self._ranked(orf))
            self.built[orf] = next(filter(None, genes), None)
        return self.built[orf]

    def _ranked(self, orf: int) -> list[int]:
        """Its entries, the likeliest first; in format 1, by the likeliest kind before."""
        own = slice(self.first_entry[orf], self.first_entry[orf + 1])
        taken, kind = self.taken[own], self.entries.kind[own]
        if self.model.products:
            order = (-taken * (1 if self.strand.circular else FAVOURED[kind])).argsort(
                kind="stable"
            )
        else:
            order = np.lexsort((-taken, -self.by_kind[orf, kind]))
        entries: list[int] = (own.start + order).tolist()
        return entries

    def _entered(self, orf: int, entry: int) -> Gene | None:
        kind, start = int(self.entries.kind[entry]), int(self.entries.position[entry])
        end, probability = int(self.orfs.end[orf]), float(self.probability[orf])
        phase = self._spare(start - 1, -1) if kind == Kind.EDGE else 0
        open_end = bool(self.orfs.open_end[orf])
        part = start - phase, end + (self._spare(end, 1) if open_end else 0)
        start_probability = float(self.taken[entry]) / probability * (1 - self.model.other_starts)
        gene = Gene(
            1,
            (part,),
            phase=phase,
            partial_start=kind != Kind.AUG,
            partial_end=open_end,
            probability=min(probability, 1.0),
            start_probability=start_probability if kind == Kind.AUG else None,
        )
        share = float(self.by_kind[orf, kind] / probability)
        if kind == Kind.SLIP:
            slip = Event(EventKind.SLIPPAGE, start, share, skipped=-1)
            return self._continuing(gene, slip, next_codon=start + 1)
        if kind == Kind.READTHROUGH and self.model.products:
            through = Event(EventKind.READTHROUGH, start - 3, share)
            whole = self._continuing(gene, through, next_codon=start - 3)
            return whole.flagged("inferred_readthrough") if whole else gene
        return gene

    def _continuing(self, rest: Gene, event: Event, next_codon: int) -> Gene | None:
        """The whole protein, if a called or known gene brings the ribosome to the event."""
        orf = int(locate(self.strand, self.orfs, np.array([next_codon]))[0][0])
        called = self.gene(orf) if orf >= 0 and self.probability[orf] > self.model.called else None
        for host in [called, *self.known] if called else self.known:
            whole = continued(host, next_codon, event, rest.right, self.strand.size)
            if whole and is_in_frame(host, next_codon, self.strand.size):
                return replace(whole, partial_end=rest.partial_end, probability=rest.probability)
        return None

    def _spare(self, position: int, step: int) -> int:
        """The bases of a broken codon between an ORF and the sequence end or gap beside it."""
        count = 0
        while (
            count < 2
            and 0 <= position < len(self.strand.bases)
            and not self.strand.in_gap[position]
        ):
            count, position = count + 1, position + step
        return count

    def flagged(self, gene: Gene, orf: int) -> Gene:
        """Mark what looks like a piece of a protein."""
        flags, end = [], int(self.orfs.end[orf])
        joined = "inferred_readthrough" in gene.flags
        if self.by_kind[orf, Kind.READTHROUGH] >= READTHROUGH_FLAGGED and not joined:
            flags.append("possible_readthrough_extension")
        elif self.by_kind[orf].argmax() == Kind.UNKNOWN and not gene.events:
            flags.append("start_unknown")
        if self.read_through[orf] >= READTHROUGH_FLAGGED:
            flags.append("possible_readthrough_stop")
            gene = replace(gene, readthrough_probability=float(self.read_through[orf]))
        if (
            gene.length <= EXON_LENGTH
            and not gene.partial
            and site_score(DONOR.log_odds, DONOR.first_offset, self.strand.bases, end - 4)
            >= DONOR_BITS
        ):
            flags.append("possible_first_exon")
        slips = gene.events_of(EventKind.SLIPPAGE) if self.model.products else []
        if any(slip.probability is not None and slip.probability < SURE_SLIP for slip in slips):
            flags.append("inferred_frameshift")
        tail = self.strand.letters[
            end - min(RUN_ON, (gene.parts[-1][1] - gene.parts[-1][0]) // 3 * 3) : end - 3
        ]
        if not gene.partial_end and tail.strip("ACGT"):
            codons = (tail[i : i + 3] for i in range(0, len(tail), 3))
            flags += ["possible_earlier_stop"] * any(map(self.strand.code.may_stop, codons))
        return gene.flagged(*flags) if flags else gene


def is_in_frame(gene: Gene, position: int, size: int) -> bool:
    """Whether one of the gene's codons begins there, in any turn of a circle."""
    return any(
        (into := (position - start) % size) < end - start and (into - phase) % 3 == 0
        for (start, end), phase in zip(gene.parts, gene.phases(), strict=True)
    )


def continued(host: Gene, join: int, event: Event, end: int, size: int) -> Gene | None:
    """The gene that reads the host's bases before `join`, meets the event, and goes on to `end`.

    None if the host does not pass there, or the whole would be longer than a circle.
    """
    for index, (start, stop) in reversed(list(enumerate(host.parts))):
        if 0 < (into := (join - start) % size) < stop - start:
            shift = join - into - start  # whole turns
            before = [(a + shift, b + shift) for a, b in host.parts[:index]]
            if event.kind is EventKind.READTHROUGH:
                parts = (*before, (start + shift, end))
            else:
                parts = (*before, (start + shift, join), (join + event.skipped, end))
            first = parts[0][0]
            earlier = [x for x in host.events if (x.position - first) % size < join - 1 - first]
            whole = Gene(
                1,
                parts,
                phase=host.phase,
                partial_start=host.partial_start,
                start_probability=host.start_probability,
                events=(*earlier, event.wrapped(size)),
            )
            return whole if end - first <= size else None
    return None
