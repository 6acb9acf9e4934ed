"""What the alignment says for or against each entry. Where nothing changed, all of it is zero."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from genesuite.arrays import Floats, Ints
from genesuite.hmm.weights import Columns
from genesuite.methods.ssa.candidates import Kind
from genesuite.methods.ssa.lattice import Lattice
from genesuite.methods.ssa.phylo.evidence import CodonEvidence, say_of, tempered
from genesuite.methods.ssa.phylo.relatives import START, STOP
from genesuite.signals.strand import FrameSums

FEW_CHANGES = 10  # are added to those seen and those expected, so that few say little
# Relatives often end a gene a little earlier, so stops in its tail do not count.
TAIL_SHARE, LONGEST_TAIL = 0.15, 20  # of the ORF; codons
FEW_LACKING = 0.1  # the share of the relatives that may lack a start that counts as kept


@dataclass(frozen=True, eq=False)
class Measures:
    """By entry, of the gene from there to its stop. All models build their features from these."""

    orf: Ints
    say: Floats  # how much it has changed, from 0 to 1
    amino_acids: Floats  # log likelihood ratios: from the changes of its protein,
    open_frame: Floats  # from the stops and frameshifts,
    support: Floats  # and from both
    silent_expected: Floats  # changes that the other genes over it do not notice
    silent: Floats

    @classmethod
    def of(cls, lattice: Lattice, evidence: CodonEvidence) -> Self:
        orfs, orf, start = lattice.orfs, lattice.entries.orf, lattice.entries.position
        last = orfs.end[orf] - 3
        tail = np.minimum(TAIL_SHARE * (last - orfs.begin[orf]) / 3 + 1e-9, LONGEST_TAIL)
        open_until = np.maximum(start, last - 3 * tail.astype(np.int64))
        open_frame, support = evidence.support(start, last, open_until)
        return cls(
            orf=orf,
            say=evidence.say(start, last),
            amino_acids=evidence.pooled(evidence.amino_acids)(start, last),
            open_frame=open_frame,
            support=support,
            silent_expected=FrameSums(evidence.silent_expected)(start, last),
            silent=FrameSums(evidence.silent)(start, last),
        )

    def best_in_orf(self, values: Floats) -> Floats:
        best = np.full(self.orf.max(initial=0) + 1, -np.inf)
        np.maximum.at(best, self.orf, values)
        return best[self.orf]

    @property
    def silent_lack(self) -> Floats:
        """The log of the silent changes expected over those seen."""
        return np.log((self.silent_expected + FEW_CHANGES) / (self.silent + FEW_CHANGES))


def entry_features(lattice: Lattice, measures: Measures, evidence: CodonEvidence) -> Columns:
    """Columns of shape [entry]."""
    start, kind, relatives = lattice.entries.position, lattice.entries.kind, evidence.relatives
    at_aug, through = kind == Kind.AUG, kind == Kind.READTHROUGH
    start_kept, stop_lost = np.zeros((2, len(start)))
    lacking = relatives.mean(~relatives.have(START, start[at_aug]), start[at_aug], 1.0)
    start_kept[at_aug] = lacking < FEW_LACKING
    stop_lost[through] = relatives.lacking(STOP, start[through] - 3)
    missing = measures.silent_expected - measures.silent
    return {
        "unknown_start": measures.say * (kind == Kind.UNKNOWN),
        # Many real genes are under weak selection, so a protein that changes freely is no sign.
        "protein_kept": tempered(measures.best_in_orf(measures.amino_acids).clip(0)),
        "open_frame": tempered(measures.open_frame),
        "synonymous_surely": tempered(measures.silent_lack.clip(0) * missing / 2),
        "best_start": tempered(measures.support - measures.best_in_orf(measures.support)),
        "start_kept": say_of(evidence.changes[start]) * start_kept,
        "stop_of_its_own": stop_lost**2,
    }
